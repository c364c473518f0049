import { isRecord } from "../../../syntax/formats/json.ts";

const SUBJECT_KEYS = ["command", "file_path", "pattern", "skill"];

/** What a call acts on, in the model's own words. */
export function subjectOf({ tool, input }: { readonly tool: string; readonly input: unknown }): string {
  if (!isRecord(input)) return String(input);
  if (tool === "Agent") return [input.subagent_type, input.description ?? input.prompt].filter(Boolean).join(": ");
  const key = tool.startsWith("mcp__") ? undefined : SUBJECT_KEYS.find((one) => typeof input[one] === "string");
  const place = key === "pattern" && typeof input.path === "string" ? ` in ${input.path}` : "";
  return key ? `${input[key]}${place}` : JSON.stringify(input);
}
