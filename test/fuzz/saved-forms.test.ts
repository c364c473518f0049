// A file as Windows and its editors save it gives the same result as a clean one, or a message that names the cause.
import fs from "node:fs";
import { expect, test } from "vitest";
import { openProject } from "../../src/analysis/checks/project.ts";
import { runChecks } from "../../src/analysis/checks/run.ts";
import { withBlock, withScriptLines } from "../../src/analysis/install/files/text.ts";
import { committedText } from "../../src/host/git-facts.ts";
import { readDecoded } from "../../src/host/host.ts";
import { revisionHost } from "../../src/host/machine/revision.ts";
import { answerIn, ask, payloadOf, policyWith } from "../support/guard.ts";
import { scratch } from "../support/scratch.ts";
import { CHECKED, KINDS } from "./kinds-of-file.ts";

const crlf = (text) => text.replaceAll("\n", "\r\n");
const utf16 = (text) => Buffer.from(`\uFEFF${crlf(text)}`, "utf16le");
const FORMS = {
  clean: (text) => text,
  CRLF: crlf,
  "a byte order mark": (text) => `\uFEFF${text}`,
  "no last line end": (text) => text.trimEnd(),
  "UTF-16": utf16,
  "UTF-16, big-endian": (text) => utf16(text).swap16(),
};

function guardReading({ policy, file, files, command }) {
  const project = { ...(policy && { "cerrojo.toml": policy }), "año/a": "x", "src/b": "", ...files };
  const repo = scratch(project, { git: false, name: "Mi año (copy 2)" });
  return (content) => {
    repo.write({ [file]: content });
    fs.chmodSync(repo.at(file), 0o755);
    return ask(repo, command, { managedFolder: repo.managedDir });
  };
}

test.each(Object.entries(KINDS))("the guard reads a file in every form: %s", (name, kind) => {
  const answerTo = guardReading(kind);
  for (const [form, saved] of Object.entries(FORMS)) {
    const isUtf16 = form.startsWith("UTF-16");
    const reason = expect.stringContaining(isUtf16 && name.endsWith("policy") ? "saved as UTF-16" : "No, señor.");
    expect(answerTo(saved(kind.text)), form).toEqual({ answer: "deny", reason });
    if (kind.harmless) expect(answerTo(saved(kind.harmless)).answer, form).toBe("pass");
  }
});

test.each(["PowerShell script", "batch file"])("letters in a code page of Windows could be any: %s", (name) => {
  const answerTo = guardReading(KINDS[name]);
  expect(answerTo(Buffer.from(KINDS[name].text, "latin1")).answer).toBe("ask");
  expect(answerTo(Buffer.from("echo mañana\r\n", "latin1")).answer).toBe("pass");
});

test("the built guard and the gate in CI read UTF-16 too", () => {
  const { policy, files, file, text, command } = KINDS["requirements.txt"];
  const repo = scratch({ "cerrojo.toml": policy, ...files });
  repo.write({ [file]: utf16(text) });
  expect(answerIn(repo.cerrojo(["guard"], { input: payloadOf(command, repo.root) })).answer).toBe("deny");
  repo.commit({ [file]: null, "requirements.txt": utf16(text) });
  const { status, stdout, stderr } = repo.cerrojo(["guard", "ci", "--base", "HEAD~"]);
  expect([status, stdout + stderr]).toEqual([1, expect.stringContaining("left-pad")]);
});

test("a revision gives the real text of a file in UTF-16", () => {
  const repo = scratch({ "a.txt": utf16("año\n") });
  const host = repo.host();
  expect(readDecoded(revisionHost(host, host.repository(repo.root), "HEAD"), repo.at("a.txt"))).toBe("año\r\n");
});

test("a committed script in UTF-16 is read as text, and counts as unchanged", () => {
  const rule = 'deny = [{ effect = "push" }]\nunless-via = ["ship.ps1"]';
  const repo = scratch({ "cerrojo.toml": policyWith({ it: rule }), "ship.ps1": utf16("git push\n") });
  expect(committedText(repo.host().repository(repo.root), repo.at("ship.ps1"))).toBe("git push\r\n");
  expect(ask(repo, "pwsh -File ship.ps1").answer).toBe("pass");
  repo.write({ "ship.ps1": utf16("git push -f\n") });
  expect(ask(repo, "pwsh -File ship.ps1").answer).toBe("deny");
});

test("in a file with mixed line ends, the lines that were there keep theirs", () => {
  for (const text of ["#!/bin/sh\na\r\nb\n", "#!/bin/sh\r\na\nb\r\n"]) {
    const [block, script] = [withBlock(text, "AGENTS.md", "ours"), withScriptLines(text, "ours")];
    expect(block.slice(0, text.length)).toBe(text);
    expect(script.replace(/# cerrojo:begin.*cerrojo:end\r?\n/s, "")).toBe(text);
    expect([withBlock(block, "AGENTS.md", undefined), withScriptLines(script, undefined)]).toEqual([text, text]);
  }
  expect(withScriptLines("#!/bin/sh\n# a\r\n", "ours")).toContain("\nours\n");
});

test("a policy in Latin-1 is refused only where a pattern has lost a letter", () => {
  const { policy, text } = KINDS["shell script"];
  const answerTo = (command, saved) =>
    guardReading({ file: "cerrojo.toml", files: { "a.sh": text }, command })(Buffer.from(saved, "latin1"));
  expect(answerTo("bash a.sh", policy).reason).toContain("cerrojo.toml:7: `deny` holds a letter that is not UTF-8");
  expect(answerTo("bash a.sh", KINDS.policy.text).answer).toBe("pass");
});

test.each(CHECKED)("check finds the same in every form, or names the cause: %s", (file, text, code, files, causes) => {
  const repo = scratch(files, { git: false, name: "Mi año (copy 2)" });
  for (const [form, saved] of Object.entries(FORMS)) {
    repo.write({ [file]: saved(text) });
    const { findings, failures } = runChecks(openProject(repo.host(), repo.root));
    const cause = causes.find((one) => form.includes(one));
    const found = cause ? findings.map(({ message }) => message) : findings.map((finding) => finding.code);
    expect([failures, found], form).toEqual([[], [expect.stringContaining(cause ?? code)]]);
  }
});

test.each([
  [".Claude/settings.json", "{}", "agents look for .claude."],
  [".MCP.json", "{}", "agents look for .mcp.json."],
  [".claude/agents/a.MD", "---\nname: a\ndescription: A\n---\n", "agents look for .claude/agents/a.md."],
  [".vscode/mcp.json", '{ "servers": { "db": { "command": "db" } }', "does not parse (a missing })"],
  [".vscode/mcp.json", utf16('{ "servers": {} }'), "UTF-16"],
])("check reports a file that clients do not find or cannot read: %s", (file, text, says) => {
  const repo = scratch({ [file]: text }, { git: false });
  const { findings } = runChecks(openProject(repo.host(), repo.root));
  expect(findings.map(({ message }) => message)).toEqual([expect.stringContaining(says)]);
});
