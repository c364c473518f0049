import { isInside, join } from "../../../host/paths.ts";
import { defineCheck } from "../check.ts";
import { policyWith } from "../examples.ts";
import { placeIn, rulesOf } from "./project-policy.ts";

export const policyFileMissing = defineCheck({
  code: "policy-file-missing",
  severity: "warning",
  what: "A rule's `unless-via` or `fails-on` names a file that is not there.",
  why: "After a script moves, the guard refuses the one way that the rule meant to leave open.",
  fix: "Give the file's path from the policy's folder.",
  *find(project) {
    // A shared rule names the scripts that some projects have.
    for (const { policy, rule } of rulesOf(project).filter(({ rule }) => !rule.origin)) {
      // As in gitignore, a name without a slash matches in any folder.
      const isInSubfolder = (script: string): boolean =>
        !script.includes("/") && project.files().some((file) => file.endsWith(`/${script}`));
      const named = [
        [rule.failsOn, "`cerrojo test` cannot prove that the check can fail"],
        ...rule.unlessVia.filter((script) => !isInSubfolder(script)).map((script) => [script, "it exempts no script"]),
      ];
      for (const [path, consequence] of named) {
        if (path === undefined || /^~|[*?[]|:\/\//.test(path)) continue;
        const file = join(policy.root, path.replace(/#.*/, ""));
        if (!isInside(project.root, file) || project.host.stat(file)) continue;
        const message = `Rule ${rule.id} names ${path}, which does not exist, so ${consequence}.`;
        yield { at: placeIn(project, rule, path), message, fix: "give its path from the policy's folder." };
      }
    }
  },
  fires: {
    "a script that moved": { ...policyWith('unless-via = ["scripts/publish.sh"]'), "bin/publish.sh": "" },
    "a patch that is gone": policyWith('check = "true"\nfails-on = "bad.patch"'),
  },
  quiet: {
    "a bare name in a subfolder": { ...policyWith('unless-via = ["publish.sh"]'), "bin/publish.sh": "" },
    "a script that is there": { ...policyWith('unless-via = ["bin/publish.sh"]'), "bin/publish.sh": "" },
  },
});
