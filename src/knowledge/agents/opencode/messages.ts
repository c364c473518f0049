import type { Answer } from "../decision.ts";
import { quoted } from "../shared/commands.ts";
import { defineMessages } from "../shared/message.ts";

const DOES = { allow: "runs it", ask: "asks", deny: "refuses it" };

export const says = defineMessages({
  noRule: ["the default", "OpenCode allows what no rule matches."],
  ownRule: (subject: string, rule: string) => [
    "the client's own rule",
    `The last rule that matches ${quoted(subject)} is the client's own, ${quoted(rule)}.`,
  ],
  planAgent: "The plan agent changes only its plans.",
  auto: "With --auto, each question is answered with yes.",
  generationsDiffer: (one: Answer, two: Answer) => `OpenCode 1 ${DOES[one]}, and OpenCode 2 ${DOES[two]}.`,

  pure: "OPENCODE_PURE is set",
  pluginDisabled: (entry: string) => `\`${entry}\` in \`plugins\` switches it off`,
});
