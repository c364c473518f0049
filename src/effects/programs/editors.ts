import { join, relative } from "../../host/paths.ts";
import { absolute, inFolder } from "../context.ts";
import { patchActions } from "../envelope.ts";
import { applyFileAction, edit, kindOf, move, readAll, remove, write } from "../files.ts";
import { type Flow, type Result, SILENT } from "../flow.ts";
import { checkoutAt } from "../git/checkout.ts";
import { revertFiles } from "../git/discard.ts";
import { withHunks } from "../hunks.ts";
import { patchedFiles } from "../patch.ts";
import type { Call, Examples, Program } from "../program.ts";
import { hole } from "../unknown.ts";

/** Extracting `git archive`, or applying `git diff` in reverse, discards changes just as `git restore` does. */
export function noticeRevert(call: Call, { origins }: Flow, kind: "git-content" | "git-diff"): void {
  const checkout = checkoutAt(call.world, call.shell.cwd);
  const isAtTop = checkout && (kind === "git-diff" || relative(checkout.repository.root, call.shell.cwd) === "");
  for (const origin of origins) {
    if (checkout && isAtTop && origin.kind === kind)
      revertFiles({ ...call, checkout }, (path) => origin.covers(join(checkout.repository.root, path)));
  }
}

/** Applies the patches in `files`, or on standard input. `strip` is how many folders to take off each name, and `target` takes the place of every name. */
export function applyPatch(call: Call, files: readonly string[], strip: number, target?: string): void {
  const patch = readAll(call, files);
  const reversed = call.options.has("-R");
  noticeRevert(call, patch, reversed ? "git-diff" : "git-content");
  const inner = inFolder(call, call.options.value("--directory"));
  const local = (name: string): string =>
    target ??
    name
      .split("/")
      .slice(Number.isNaN(strip) ? (/^[ab]\//.test(name) ? 1 : 0) : strip)
      .join("/");
  const patched = patchedFiles(patch.text());
  if (target !== undefined && patched.length === 0) write(inner, target, undefined, { edits: true });
  for (const file of patched) {
    const [before, after] = reversed ? [file.to, file.from] : [file.from, file.to];
    const hunks = file.hunks.map((hunk) => (reversed ? { old: hunk.new, new: hunk.old, at: hunk.newAt } : hunk));
    const known = [...(reversed ? [] : file.added), hole("the rest")].join("\n");
    if (after === undefined) remove(inner, local(before ?? ""), { loses: () => false });
    else {
      if (file.isRenamed) move(inner, local(before ?? ""), local(after));
      edit(inner, local(after), (text) => withHunks(before === undefined ? "" : text, hunks) ?? known, {
        recursive: false,
      });
    }
  }
}

/** The `apply_patch` command of Codex. */
function applyEnvelope(call: Call): void {
  for (const action of patchActions(call.operands[0] ?? call.stdin.text())) applyFileAction(call, action);
}

function lineEditor(call: Call): Result {
  const commands = [
    ...call.options.values("-c"),
    ...call.operands.filter((word) => word.startsWith("+")),
    call.stdin.text(),
  ].join("\n");
  const files = call.operands.filter((word) => !word.startsWith("+") && word !== "-");
  const saves = /(^|[\n|+:])[ \t]*(wq?|x|xit|wa|update|write)!?[ \t\r]*($|[\n|])/.test(commands);
  if (saves) for (const file of files) edit(call, file, undefined, { recursive: false });
  return saves || !files.every((file) => kindOf(call, absolute(call, file))) ? SILENT : readAll(call, files);
}

export const editors: readonly Program[] = [
  {
    names: "patch",
    options: "-p,--strip= -i,--input= -d,--directory= -o,--output= -R,--reverse --dry-run -F= -r= -z=",
    run(call) {
      const [target, file] = call.operands;
      const output = call.options.value("-o");
      if (call.options.has("--dry-run")) return;
      if (output !== undefined) write(call, output);
      else applyPatch(call, file ? [file] : call.options.values("-i"), Number(call.options.value("-p")), target);
    },
  },
  { names: "apply_patch", run: applyEnvelope },
  { names: "ed ex vi vim nvim view nano emacs", options: "-c,--cmd= -u= -S=", run: lineEditor },
  { names: "dos2unix unix2dos", operands: ["edit"] },
  { names: "sd", operands: ["none", "none", "edit"], unless: "-p --preview" },
  {
    names: "prettier oxfmt",
    options: "--config= --ignore-path= --parser= --plugin= --log-level=",
    operands: ["edit"],
    when: "--write -w",
    extensions: "js jsx mjs cjs ts tsx mts cts json json5 jsonc css scss less html vue md mdx yml yaml graphql gql",
    ignoreFile: ".prettierignore",
  },
  { names: "gofmt goimports gofumpt", operands: ["edit"], when: "-w", extensions: "go" },
  { names: "shfmt", operands: ["edit"], when: "-w", extensions: "sh bash" },
  { names: "clang-format autopep8 yapf", operands: ["edit"], when: "-i --in-place" },
  {
    names: "black isort rustfmt pg_format",
    options: "--config= -l=",
    operands: ["edit"],
    unless: "--check --diff --check-only -c",
    extensions: "py pyi rs",
  },
  {
    names: "sqlfluff",
    options: "-d,--dialect= --config=",
    operands: ["none", "edit"],
    when: "fix format",
    extensions: "sql",
  },
];

export const examples: Examples = {
  "printf '%s\\n' 1d w q | ed -s b.md": ["change b.md"],
  "vim -es -c '%s/a/b/' -c wq b.md": ["change b.md"],
  "printf -- '--- a/b.md\\n+++ /dev/null\\n@@ -1 +0,0 @@\\n' | patch -p1": ["delete b.md"],
  "git diff | patch -Rp1": ["discard a.md"],
  "prettier --write b.md": ["change b.md"],
  "prettier --check b.md": [],
};
