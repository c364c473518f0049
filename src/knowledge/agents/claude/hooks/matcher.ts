import { mayNeverFinish } from "../../shared/hooks.ts";
import { currentToolName } from "../names.ts";

export type Matcher =
  | { readonly kind: "all" }
  | { readonly kind: "names"; readonly names: readonly string[] }
  | { readonly kind: "regex"; readonly regex: RegExp }
  | { readonly kind: "invalid" };

export function parseMatcher(text: string | undefined): Matcher {
  if (!text || text === "*") return { kind: "all" };
  if (/^[\w\s|,-]+$/.test(text)) {
    const names = text.split(/[|,]/).map((name) => name.trim());
    return { kind: "names", names: names.filter(Boolean) };
  }
  try {
    const regex = new RegExp(text);
    // It is not tried, so its hook may meet any call.
    return mayNeverFinish(text) ? { kind: "all" } : { kind: "regex", regex };
  } catch {
    return { kind: "invalid" };
  }
}

/** `subject` is a tool's name, or what the event matches on instead, such as `startup`. */
export function matcherFires(text: string | undefined, subject: string): boolean {
  const matcher = parseMatcher(text);
  if (matcher.kind === "names") return matcher.names.some((name) => currentToolName(name) === subject);
  if (matcher.kind === "regex")
    return matcher.regex.test(subject) || (subject === "Agent" && matcher.regex.test("Task"));
  return matcher.kind === "all";
}
