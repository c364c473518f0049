import { type Host, readText } from "../../host/host.ts";
import { join } from "../../host/paths.ts";
import { parsePolicy } from "../../knowledge/policy/load.ts";
import type { Policy } from "../../knowledge/policy/policy.ts";
import { lineSums } from "./files/hand-edits.ts";
import { isMarkdown } from "./files/marked.ts";
import { possibleLines } from "./locks/instructions.ts";
import { historyOf } from "./reconcile.ts";
import type { Site } from "./site.ts";

/** Enough to reach the policy of the last `sync`, also where people committed a few changes without one. */
const RECENT_POLICIES = 5;

/**
 * Version 1 of the record does not say which lines of a Markdown block were written. They are the imports, and the
 * sentences of the recent policies, so that a rule which was removed since is not mistaken for a line written by hand.
 */
export function withLineSums(host: Host, site: Site, policy: Policy): Site {
  const { record, root } = site;
  const lacking = Object.entries(record?.files ?? {}).filter(
    ([name, { kind, lines }]) => kind === "block" && !lines && isMarkdown(name),
  );
  if (!record || lacking.length === 0) return site;
  const policies = [policy];
  for (const text of historyOf(host, root, policy.file)) {
    if (policies.push(parsePolicy(text, policy.file).policy ?? policy) > RECENT_POLICIES) break;
  }
  const filled = lacking.map(([name, known]) => {
    const imports = readText(host, join(root, name))?.match(/^@\S*AGENTS\.md/gm) ?? [];
    return [name, { ...known, lines: lineSums([...policies.map(possibleLines), ...imports].join("\n")) }];
  });
  return { ...site, record: { ...record, files: { ...record.files, ...Object.fromEntries(filled) } } };
}
