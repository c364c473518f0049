import { draftPolicy } from "../../analysis/review/standard.ts";
import type { Host } from "../../host/host.ts";
import type { RuleDraft } from "../../knowledge/policy/draft.ts";
import { withProgressBar } from "../report/review/progress-bar.ts";
import { interruptionLines, notUnderstoodLines } from "../report/review/wording.ts";
import { print } from "../report/terminal.ts";
import { wouldInterrupt } from "../review/review-project.ts";

/** Prints what these rules would have cost in the recorded conversations, if there are any. */
export function previewInterruptions(host: Host, root: string, rules: readonly RuleDraft[]): void {
  if (rules.length === 0) return;
  const { byDraft, sources } = withProgressBar((progress) =>
    wouldInterrupt(host, root, [draftPolicy(root, rules)], { progress }),
  );
  const view = { root, home: host.home };
  const counted = byDraft.filter(({ calls }) => calls > 0);
  const lines = [
    ...counted.flatMap((interruptions) => interruptionLines(view, "These rules", interruptions)),
    ...notUnderstoodLines(view, sources),
  ];
  if (lines.length > 0) print(`${lines.join("\n")}\n`);
}
