import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { CLI, scratch, scratchFolder } from "../support/scratch.ts";

const DIST = path.dirname(CLI);
/** Text of the loop, its report and the AI SDK. */
const RUNTIME = ["Each tool call meets", "Subagents kept about", "vercel.ai.error"];
const PROVIDERS = ["anthropic-version", "/chat/completions", "reasoning.encrypted_content", "x-goog-api-key"];
const MARKS = [...RUNTIME, ...PROVIDERS];

/** The marks in the files that Node loaded, as its own coverage report lists them. */
function marksLoadedBy(args, input) {
  const repo = scratch({
    "CLAUDE.md": "Use pnpm.",
    "cerrojo.toml": 'version = 1\n[[rule]]\nid = "a"\nsay = "No."\ndeny = [{ effect = "push" }]',
  });
  const folder = scratchFolder();
  const { stdout, stderr } = repo.cerrojo(args, { env: { NODE_V8_COVERAGE: folder }, input: input?.(repo) });
  const reports = fs.readdirSync(folder).map((name) => JSON.parse(fs.readFileSync(path.join(folder, name), "utf8")));
  const files = reports.flatMap(({ result }) => result.flatMap(({ url }) => /\/dist\/(.+)/.exec(url)?.[1] ?? []));
  const code = files.map((file) => fs.readFileSync(path.join(DIST, file), "utf8")).join();
  return { said: stdout + stderr, files, marks: MARKS.filter((mark) => code.includes(mark)) };
}

test("`check` and the guard load none of the runtime, and `run` no provider before it needs one", () => {
  const call = { hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command: "git push" } };
  const guard = marksLoadedBy(["guard"], ({ root }) => JSON.stringify({ ...call, cwd: root }));
  expect(guard).toMatchObject({
    said: expect.stringContaining("No."),
    files: expect.arrayContaining(["guard.cjs"]),
    marks: [],
  });
  expect(marksLoadedBy(["check", "--json"])).toMatchObject({ said: expect.stringContaining('"findings"'), marks: [] });
  expect(marksLoadedBy(["run", "--help"]).marks).toEqual(RUNTIME);
  const bundled = fs
    .readdirSync(DIST)
    .map((name) => (name.endsWith(".js") ? fs.readFileSync(path.join(DIST, name)) : ""));
  expect(PROVIDERS.filter((mark) => bundled.some((code) => code.includes(mark)))).toEqual(PROVIDERS);
});

test("the licences of what the runtime bundles are shipped", () => {
  const licences = fs.readFileSync(path.join(DIST, "THIRD-PARTY-LICENSES.txt"), "utf8");
  for (const name of ["ai", "@ai-sdk/anthropic", "@ai-sdk/openai-compatible", "@modelcontextprotocol/client", "zod"])
    expect(licences).toMatch(new RegExp(`^${name} \\d\\S+ \\(.+\\)\\n\\n[^-]`, "m"));
  // The AI SDK ships only a pointer to this licence, which asks that a copy go with the code.
  expect(licences).toContain("END OF TERMS AND CONDITIONS");
});
