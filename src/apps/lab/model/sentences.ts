import { lazy, memoize } from "../../../host/lazy.ts";
import type { ContextFile } from "../../../knowledge/agents/context.ts";
import { ruleFrom } from "../../../knowledge/policy/draft.ts";
import type { Rule } from "../../../knowledge/policy/policy.ts";
import { directivesIn, mapsToEffect } from "../../../knowledge/policy/prohibitions.ts";
import { lettersOf } from "../../../syntax/formats/wording.ts";
import { readMarkdown } from "../../../syntax/markdown/markdown.ts";
import type { Setup } from "./setup.ts";

/** The prohibitions that a file tells the agent, each as a rule that stands on its line there. */
function toldIn({ conditions, rules }: Setup, { path }: ContextFile): Rule[] {
  const { host } = conditions.session;
  const markdown = readMarkdown(host, path);
  return (markdown ? directivesIn(markdown, path) : []).flatMap((directive) => {
    const { sentence, at, deny, ask } = directive;
    const written = rules.find(({ say }) => lettersOf(sentence) === lettersOf(say));
    if (written) return { ...written, at };
    return mapsToEffect(directive) ? ruleFrom({ id: `${path}:${at.line}`, say: sentence, deny, ask }, at) : [];
  });
}

export const sentencesOf = memoize((setup: Setup) => {
  const { agent, conditions } = setup;
  const start = lazy(() => agent.context(conditions.session).start);
  return { start, told: lazy(() => start().flatMap((file) => toldIn(setup, file))) };
});
