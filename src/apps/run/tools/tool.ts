import { toJsonSchema } from "@valibot/to-json-schema";
import * as v from "valibot";
import { absolutePath } from "../../../host/home.ts";
import type { Confinement } from "../../../knowledge/agents/decision.ts";
import type { Session, ToolCall } from "../../../knowledge/agents/session.ts";
import { shaped } from "../document.ts";
import { CHARACTERS_PER_TOKEN } from "../message.ts";
import type { ToolDescription } from "../models/model.ts";
import type { Worker } from "../worker.ts";

export interface ToolContext {
  readonly worker: Worker;
  /** Present when the settings put this call in the sandbox. */
  readonly confinement?: Confinement;
}

export interface Tool extends ToolDescription {
  /** For an MCP tool that does not declare itself read-only. No lock can tell what it changes. */
  readonly mayWriteElsewhere?: boolean;
  /** Validates the input and makes its paths absolute, for the permission checks. Throws for unusable input. */
  checked(input: ToolCall["input"], session: Session): ToolCall["input"];
  /** Text for the model. It rejects when the call fails, and the model reads that too. */
  run(input: ToolCall["input"], context: ToolContext): Promise<string>;
}

const MAX_RESULT_CHARACTERS = 30_000;
const SHARE_OF_WINDOW = 0.2;

export const described = <S extends v.GenericSchema>(schema: S, text: string) => v.pipe(schema, v.description(text));
export const count = (text: string) =>
  v.optional(described(v.pipe(v.number(), v.integer("must be a whole number"), v.minValue(0)), text));

/** How long one result may be. */
export const roomFor = ({ model }: Worker): number =>
  Math.floor(Math.min(MAX_RESULT_CHARACTERS, model.window * SHARE_OF_WINDOW * CHARACTERS_PER_TOKEN));

export function withoutMiddle(text: string, room: number, advice: string): string {
  if (text.length <= room) return text;
  const half = Math.floor(room / 2);
  // Copying through a buffer replaces a split surrogate pair, and lets the long original be garbage-collected.
  const [head, tail] = [text.slice(0, half), text.slice(text.length - half)].map((part) =>
    Buffer.from(part).toString(),
  );
  return `${head}\n[${text.length - 2 * half} characters are left out here.${advice}]\n${tail}`;
}

export const bounded = (text: string, worker: Worker): string =>
  withoutMiddle(text, roomFor(worker), " Ask for less, or send the output to a file and read that in parts.");

export function defineTool<Entries extends v.ObjectEntries>(definition: {
  name: string;
  description: string;
  input: Entries;
  run(input: v.InferOutput<v.LooseObjectSchema<Entries, undefined>>, context: ToolContext): string | Promise<string>;
}): Tool {
  const { name, description, input: entries } = definition;
  const schema = v.looseObject(entries);
  const { $schema: _, ...parameters } = toJsonSchema(schema);
  const parse = (input: ToolCall["input"], { host, cwd }: Session) => {
    // Some models send null for what they leave out. Paths are made absolute, so the locks judge the one that is opened.
    const given = Object.entries(input).flatMap(([key, value]) => {
      const isPath = (key === "file_path" || key === "path") && typeof value === "string";
      return value === null ? [] : [[key, isPath ? absolutePath(host, cwd, value) : value]];
    });
    const result = shaped(schema, Object.fromEntries(given));
    if ("problem" in result) throw new Error(`Nothing ran, because ${result.problem}. Make the ${name} call again.`);
    return result.output;
  };
  return {
    ...{ name, description, parameters, checked: parse },
    run: async (input, context) => definition.run(parse(input, context.worker.session), context),
  };
}
