import type { AgentContext, ContextFile } from "../../../knowledge/agents/context.ts";
import { tokensIn } from "../../../syntax/formats/tokens.ts";
import { maskedFile } from "../terminal.ts";

export function contextJson({ start, onDemand, listed, skipped }: AgentContext, withText: boolean): object {
  const entry = ({ path, kind, scope, why, text, importedAt, patterns, cut }: ContextFile) => ({
    ...{ path, kind, scope, why, tokens: tokensIn(text), importedAt, patterns },
    cut: cut || undefined,
    text: withText ? maskedFile(text, path) : undefined,
  });
  return {
    start: start.map(entry),
    onDemand: onDemand.map(entry),
    listed: listed.map(entry),
    skipped: skipped.map(({ path, reason, why, cause }) => ({ path, reason, why, cause })),
  };
}
