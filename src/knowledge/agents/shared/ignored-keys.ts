// Keys of a skill's or subagent's frontmatter that a client ignores, so that a prompt or a limit is lost.

import type { DefinitionFault, Header } from "./definitions.ts";
import type { Fields } from "./payload.ts";

/** Keys under which people write a prompt, which belongs below the frontmatter. */
export const PROMPT_KEY = /^(?:(?:system|developer|custom)[-_]?)?(?:prompt|instructions?|message)$|^system$/i;
const NOT_THE_PROMPT = /^(?:name|description|when.to.use|argument-hint|license|compatibility|initialPrompt)$|tools$/i;

/** The key that holds a prompt: by its name, or because it has long text and the file has no other. */
export function promptKeyIn(fields: Fields, body: string): string | undefined {
  const holdsPrompt = (key: string): boolean => {
    const text = JSON.stringify(fields[key] ?? "");
    if (PROMPT_KEY.test(key)) return /\s/.test(text);
    return (
      body.trim() === "" && typeof fields[key] === "string" && !NOT_THE_PROMPT.test(key) && text.split(/\s/).length > 5
    );
  };
  return Object.keys(fields).find(holdsPrompt);
}

/** For a client that takes the prompt only from below the frontmatter. */
export function ignoredPrompt({ fields, lineOf }: Header, text: string): DefinitionFault | undefined {
  const key = promptKeyIn(fields, text.replace(/^[\s\S]*?\n---.*/, ""));
  if (key === undefined) return undefined;
  const [why, effect] = [`it ignores \`${key}\``, "never gives this text to the model"];
  return { kind: "key", line: lineOf(key), why, effect, fix: "move it below the frontmatter." };
}

/** Keys that people make up, or take from another client, to limit what a subagent or a skill may do. */
export const TOOL_LIMIT =
  /^(?:tools?|permissions?|deny|read[-_]?only|tool[-_]?(?:set|list|access)|tools[-_]?allowed|(?:available|enabled|permitted)[-_]?tools|(?:(?:dis)?allowed|blocked|forbidden|restricted|excluded?|deny|denied|disabled)[-_]?(?:tools|commands|paths))$/i;

/** For a client that limits a subagent's tools only by `own`, the first of which is the key to advise. */
export function ignoredLimit({ fields, lineOf }: Header, ...own: string[]): DefinitionFault | undefined {
  const key = own.some((name) => name in fields)
    ? undefined
    : Object.keys(fields).find((name) => TOOL_LIMIT.test(name));
  if (key === undefined) return undefined;
  const [why, effect] = [`it ignores \`${key}\``, "gives this subagent every tool"];
  return { kind: "key", line: lineOf(key), why, effect, fix: `limit its tools under \`${own[0]}\`.` };
}
