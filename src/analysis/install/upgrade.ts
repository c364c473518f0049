import { type Host, readText } from "../../host/host.ts";
import { join } from "../../host/paths.ts";
import { parsePolicy } from "../../knowledge/policy/load.ts";
import { POLICY_FILE } from "../../knowledge/policy/policy.ts";
import { lineSums } from "./files/hand-edits.ts";
import { isMarkdown } from "./files/marked.ts";
import type { InstallRecord } from "./files/record.ts";
import { historyOf } from "./history.ts";
import { RULES_HEADING, ruleList } from "./locks/rule-sentences.ts";

/** Enough to reach the policy of the last `sync`, also where people committed a few changes without one. */
const RECENT_POLICIES = 5;

/**
 * Version 1 of the record does not say which lines of a Markdown block were written. They are the imports, and the
 * sentences of the recent policies, so that a rule which was removed since is not mistaken for a line written by hand.
 */
export function withLineSums(host: Host, root: string, files: InstallRecord["files"]): InstallRecord["files"] {
  const lacking = Object.entries(files).filter(
    ([name, { kind, lines }]) => kind === "block" && !lines && isMarkdown(name),
  );
  if (lacking.length === 0) return files;
  const file = join(root, POLICY_FILE);
  const texts = [readText(host, file) ?? ""];
  for (const text of historyOf(host, root, file)) {
    if (texts.push(text) > RECENT_POLICIES) break;
  }
  const sentences = texts
    .flatMap((text) => parsePolicy(text, file).policy ?? [])
    .map(({ rules }) => ruleList(RULES_HEADING, rules));
  if (sentences.length === 0) return files;
  const filled = lacking.map(([name, known]) => {
    const imports = readText(host, join(root, name))?.match(/^@\S*AGENTS\.md/gm) ?? [];
    return [name, { ...known, lines: lineSums([...sentences, ...imports].join("\n")) }];
  });
  return { ...files, ...Object.fromEntries(filled) };
}
