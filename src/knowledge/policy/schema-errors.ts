import type { BaseIssue } from "valibot";
import { nearestName } from "../../syntax/formats/nearest.ts";
import type { KeyPath } from "../../syntax/formats/place.ts";
import { policySchema } from "./schema.ts";

/** As much of a valibot schema as it takes to find the names that are valid at a place. */
interface Shape {
  readonly wrapped?: Shape;
  readonly item?: Shape;
  readonly entries?: Readonly<Record<string, Shape>>;
  readonly options?: readonly (Shape | string)[];
  readonly literal?: unknown;
  /** Of a schema that depends on its input. */
  getter?(input: unknown): Shape;
}

const TYPES: Readonly<Record<string, string>> = {
  string: "text in quotes",
  boolean: "true or false, without quotes",
  array: "a list in [ ]",
  strict_object: "a table",
  variant: 'a table such as { effect = "push" }',
};

const valuesOf = (shape: Shape | undefined): readonly unknown[] => shape?.options ?? [shape?.literal];

function keysBeside(issue: BaseIssue<unknown>): string[] {
  let shape: Shape | undefined = policySchema as Shape;
  for (const { key, value } of issue.path?.slice(0, -1) ?? []) {
    shape = typeof key === "number" ? shape?.item : shape?.entries?.[String(key)];
    shape = shape?.getter?.(value) ?? shape?.wrapped ?? shape;
    const variants = shape?.options as readonly Shape[] | undefined;
    const effect = (value as { effect?: unknown }).effect;
    shape = variants?.find((variant) => valuesOf(variant.entries?.effect).includes(effect)) ?? shape;
  }
  return Object.keys(shape?.entries ?? {});
}

function suggest(typed: string, known: readonly string[]): string {
  const nearest = nearestName(typed, known) ?? known.find((name) => typed.length > 2 && name.startsWith(typed));
  return nearest ? `Did you mean \`${nearest}\`?` : `Choose from ${known.join(", ")}.`;
}

function messageOf(issue: BaseIssue<unknown>, path: KeyPath): string {
  const name = `\`${path.findLast((step) => typeof step === "string")}\``;
  const subject = typeof path.at(-1) === "number" ? `An item of ${name}` : name;
  if (issue.kind === "validation") return `${subject} ${issue.message}`;
  if (issue.expected === "never")
    return `There is no key ${name} here. ${suggest(`${path.at(-1)}`, keysBeside(issue))}`;
  if (path.join() === "version") {
    return typeof issue.input === "number" && issue.input > 1
      ? `The policy has version ${issue.input}, and this cerrojo reads version 1. Update cerrojo and run \`cerrojo sync\`.`
      : "The policy must start with `version = 1`.";
  }
  if (issue.input === undefined) return `${name} is missing.`;
  if (path.join() === "rule") return "Each rule starts with `[[rule]]`, in double brackets.";
  const choices = Array.from(issue.expected?.matchAll(/"([^"]+)"/g) ?? [], ([, choice = ""]) => choice);
  if (choices.length > 0) return `${subject} cannot be ${issue.received}. ${suggest(String(issue.input), choices)}`;
  return `${subject} must be ${TYPES[issue.type] ?? issue.expected}.`;
}

export function describeIssue(issue: BaseIssue<unknown>): { path: KeyPath; message: string } {
  const path = (issue.path ?? []).map(({ key }) => key as string | number);
  return { path, message: messageOf(issue, path) };
}
