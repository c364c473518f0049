import { defineCheck, type ExampleFiles } from "../../../../../analysis/checks/check.ts";
import { isAllOfBash } from "../../../../../analysis/checks/enforcement/attempts.ts";
import { withSettings } from "../../../../../analysis/checks/examples.ts";
import { distinctGaps } from "./deny-gaps.ts";

const FORCE = ["Bash(git push --force *)"];
const rules = (permissions: object, files?: ExampleFiles): ExampleFiles => withSettings({ permissions }, files);
const hooked = (command: string, files?: ExampleFiles): ExampleFiles =>
  withSettings(
    {
      permissions: { deny: FORCE, allow: ["Bash(git *)"] },
      hooks: { PreToolUse: [{ matcher: "Bash", hooks: [{ type: "command", command }] }] },
    },
    files,
  );

export const denyHasGap = defineCheck({
  code: "deny-has-gap",
  severity: "warning",
  what: "A common way to write a denied command is not denied, and runs without a prompt.",
  why: "A Bash rule compares text. The same command with its option in another place, or inside a package script, does not match.",
  fix: "Add the whole command to `ask`, or run `cerrojo init` to install the guard.",
  // Where all of Bash is allowed, that is the cause, and `allow-undoes-deny` names it.
  find: (project) => distinctGaps(project).flatMap(({ witness, claim }) => (isAllOfBash(witness) ? [] : claim)),
  fires: {
    "an option in another place": rules({ deny: FORCE, allow: ["Bash(git *)"] }),
    "one call past two rules": rules({ deny: ["Bash(git push -f *)", ...FORCE], allow: ["Bash(git *)"] }),
    "an exact rule": rules({ deny: ["Bash(npm publish)", "Bash(git push)"], allow: ["Bash(git push:*)"] }),
    "a package script": rules(
      { deny: ["Bash(npm publish *)"], allow: ["Bash(npm run *)"] },
      { "package.json": '{ "scripts": { "release": "npm publish" } }' },
    ),
    "`rm` without its `-f`": rules({ deny: ["Bash(rm -rf *)"], allow: ["Bash(rm *)"] }),
    "a hook that only logs": hooked("jq -r .tool_input.command >> calls.log"),
    "a file that only `cat` may not read": rules({ deny: ["Bash(cat .env)"] }),
  },
  quiet: {
    "the other spellings get a prompt": rules({ deny: FORCE }),
    "the fix": rules({ deny: FORCE, allow: ["Bash(git *)"], ask: ["Bash(git push *)", "Bash(git -C * push*)"] }),
    "a Read rule beside the one on `cat`": rules({ deny: ["Bash(cat .env)", "Read(.env)"] }),
    "a lease is let through on purpose": rules({ deny: FORCE, allow: ["Bash(git push --force-with-lease *)"] }),
    "a hook that was not run": hooked("no-force"),
    "a hook that hands over to another": hooked("sh hook.sh", { "hook.sh": "echo checking\n. ./rules.sh\n" }),
    "a hook that was meant to stop it": hooked("grep -q force && exit 1"),
    "all of Bash is allowed": rules({ deny: FORCE, allow: ["Bash"] }),
    "a git hook that this clone lacks": rules({ deny: FORCE, allow: ["Bash(git *)"] }, { ".husky/pre-push": "x" }),
  },
});
