import { type GenericSchema, type InferOutput, safeParse } from "valibot";
import { UserError } from "../../host/user-error.ts";
import type { Parsed } from "../../knowledge/agents/shared/config-file.ts";
import type { KeyPath } from "../../syntax/formats/place.ts";

/** A value in the shape of `schema`, or what is wrong with it and where. */
export function shaped<S extends GenericSchema>(
  schema: S,
  value: unknown,
): { output: InferOutput<S> } | { problem: string; path: KeyPath } {
  const { success, output, issues } = safeParse(schema, value, { abortEarly: true });
  if (success) return { output };
  const [{ path: steps = [], expected, received, kind, message }] = issues;
  const path = steps.map(({ key }) => key as string | number);
  const name = path.length > 0 ? `\`${path.join(".")}\`` : "it";
  if (expected === "never") return { path, problem: `there is no key ${name}` };
  if (received === "undefined") return { path, problem: `${name} is missing` };
  return { path, problem: kind === "schema" || expected ? `${name} must be ${expected}` : `${name} ${message}` };
}

/** The content of a parsed JSON or TOML file. Throws with the file and line of the first fault. */
export function checkedDocument<S extends GenericSchema>(schema: S, file: string, parsed: Parsed): InferOutput<S> {
  if (parsed.error) throw new UserError(`${file}:${parsed.error.line}: cannot be parsed: ${parsed.error.cause}.`);
  const result = shaped(schema, parsed.value);
  if ("output" in result) return result.output;
  throw new UserError(`${file}:${parsed.lineOf(result.path)}: ${result.problem}.`);
}
