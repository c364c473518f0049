import fs from "node:fs";
import { expect, test } from "vitest";
import { diffOf, withEdits } from "../../src/analysis/install/edits.ts";
import { readText } from "../../src/host/host.ts";
import { applyEdits } from "../../src/host/machine/write.ts";
import { scratch } from "../support/scratch.ts";

const files = { "real.md": "a\r\nb", "link.md": { link: "real.md" }, "run.sh": { executable: "x\n" }, "old/x": "x\n" };
const editsIn = (repo) => [
  { kind: "write", path: repo.at("link.md"), text: "a\r\nc" },
  { kind: "write", path: repo.at("run.sh"), text: "y\n" },
  { kind: "write", path: repo.at("new/año.sh"), text: "z\n", executable: true },
  { kind: "delete", path: repo.at("old/x") },
];

test("the preview, the diff and the disk agree, and links and modes stay", () => {
  const [applied, patched] = [scratch(files), scratch(files)];
  const preview = withEdits(patched.host(), editsIn(patched));
  expect(readText(preview, patched.at("real.md"))).toBe("a\r\nc");
  expect(preview.stat(patched.at("new/año.sh")).executable).toBe(true);
  expect(preview.stat(patched.at("old/x"))).toBeUndefined();
  const patch = editsIn(patched).map((edit) => diffOf(patched.host(), edit, patched.root));
  patched.write({ "~/p.diff": patch.join("") });
  patched.git("apply", patched.at("~/p.diff"));
  applyEdits(editsIn(applied), applied.root);
  const [one, other] = [applied, patched].map((repo) => repo.git("add", "-A") + repo.git("write-tree"));
  expect(one).toBe(other);
  expect(fs.readlinkSync(applied.at("link.md"))).toBe("real.md");
  expect(fs.existsSync(applied.at("old"))).toBe(false);
});

test.each([
  ["a linked file", { "a/b": { link: "../../home/x" }, "~/x": "mine" }, /outside/],
  ["a broken link", { "a/b": { link: "../../home/x" } }, /outside/],
  ["a linked folder", { a: { link: "../home" } }, /outside/],
  ["a loop", { a: { link: "a" } }, /loop/],
  ["Latin-1 text", { "a/b": Buffer.from("año", "latin1") }, /not UTF-8/],
])("writes nothing when one edit meets %s", (_, example, message) => {
  const repo = scratch(example, { git: false });
  const edits = ["first", "a/b"].map((file) => ({ kind: "write", path: repo.at(file), text: "new" }));
  expect(() => applyEdits(edits, repo.root)).toThrow(message);
  expect(fs.existsSync(repo.at("first"))).toBe(false);
});

test("a binary file is named in a diff, and not shown", () => {
  const repo = scratch({ cache: "a\0b" }, { git: false });
  const patch = diffOf(repo.host(), { kind: "delete", path: repo.at("cache") }, repo.root);
  expect(patch).toMatch(/\nBinary files a\/cache and \/dev\/null differ\n$/);
});
