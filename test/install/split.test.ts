import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { withEdits } from "../../src/analysis/install/edits.ts";
import { planSplit } from "../../src/analysis/install/split/plan.ts";
import { memoryHost } from "../../src/host/memory.ts";
import { claudeContext } from "../../src/knowledge/agents/claude/context/index.ts";
import { findStores } from "../../src/knowledge/notes/stores.ts";
import { readMarkdown } from "../../src/syntax/markdown/markdown.ts";
import { driveClaude } from "../../tools/lib/claude.mjs";
import { hasClient } from "../support/needs.ts";
import { scratch } from "../support/scratch.ts";

const CODE = { "src/api/orders.ts": "x", "src/web/page.tsx": "x", "src/api/orders.test.ts": "x", "README.md": "x" };
const LONG = `# Shop

Use pnpm. mark:always;

## API

Handlers live in \`src/api/\`, one to a resource, and each returns the typed envelope that the mobile apps read.

- Validate the body with the schema that stands beside the handler. mark:api;
- NEVER rename a field of a response. mark:must;

## Cutting a release

1. Raise the version and write the entry in the changelog.
2. Tag the commit and wait for the pipeline to turn green. mark:release;
3. Announce the version in the team's channel.
`;

const REASON = `This is so because the release script reads every commit message to write the changelog,
and last spring a squashed branch hid two fixes from it. Customers then asked for weeks about a fault
that had long been mended, and the support team lost its trust in the list.`;

function split(text, name = "CLAUDE.md", notes = false, world = undefined) {
  const files = { ...CODE, [name]: text };
  const host = world ?? memoryHost(new Map(Object.entries(files).map(([file, content]) => [`/p/${file}`, content])));
  const source = { host, path: `/p/${name}`, base: "/p", files: Object.keys(files) };
  const plan = planSplit({
    ...source,
    store: notes ? findStores(host, "/p", [])[0] : undefined,
    markdown: readMarkdown(host, source.path),
  });
  return { ...plan, before: host, after: withEdits(host, plan.edits) };
}

const marks = (value) => Array.from(JSON.stringify(value).matchAll(/mark:(\w+);/g), (match) => match[1]);

test("loses no line, and keeps each must-follow rule at the start", () => {
  const filler = "and this sentence goes on for long enough that the section is worth a file of its own";
  const piece = fc.constantFrom(
    ...["## API", "## Test conventions", "### Deploying", "## Overview", "# Web", "Cómo añadir\n---", "", "---"],
    ...[`Handlers live in \`src/api/\` ${filler}.`, `1. One ${filler}\n2. Two\n3. Three`, `- An item\n\t- ${filler}`],
    ...["- NEVER drop a table.", "Always do this:\n\n```sh\n# no heading\nmake\n```", "| a | b |\n|-|-|\n| 1 | 2 |"],
    ...["@README.md", "See [it](README.md).", "<!-- a note -->", `Never squash. ${REASON}`, REASON, "> ## quoted"],
  );
  let moved = 0;
  const property = (pieces, eol, bom, name, notes) => {
    const text = bom + pieces.join("\n\n").replaceAll("\n", eol);
    const { edits, parts, after } = split(text, name, notes);
    moved += parts.length;
    const left = (edits.length > 0 ? edits.map((edit) => edit.text) : [text]).join("\n").replace("\uFEFF", "");
    const pool = left.split(/\r?\n/);
    for (const line of text.replace("\uFEFF", "").split(/\r?\n/).filter(Boolean)) {
      expect(pool).toContain(line);
      pool.splice(pool.indexOf(line), 1);
    }
    if (text.includes("Never squash")) expect(after.read(`/p/${name}`).text).toContain("Never squash.");
    if (text.includes("NEVER")) expect(after.read(`/p/${name}`).text).toContain("NEVER drop a table.");
    if (eol === "\r\n" && !notes) expect(edits.map((edit) => edit.text).join("")).not.toMatch(/(?<!\r)\n/);
  };
  const inputs = [
    fc.array(piece, { minLength: 6, maxLength: 30 }),
    fc.constantFrom("\n", "\r\n"),
    fc.constantFrom("", "\uFEFF"),
    fc.constantFrom("CLAUDE.md", "AGENTS.md"),
    fc.boolean(),
  ];
  fc.assert(fc.property(...inputs, property), { numRuns: 150 });
  expect(moved).toBeGreaterThan(15);
}, 30_000);

test("tells other agents where a section of AGENTS.md went", () => {
  expect(split(LONG, "AGENTS.md").after.read("/p/AGENTS.md").text).toContain("read `.claude/rules/api.md`");
});

test("with notes, a rule stays with a link to its explanation", () => {
  const text = `# Git\n\n- Never squash. ${REASON}\n- Sign commits.\n\nAlways rebase first.\n\n${REASON}\n`;
  const { after, parts } = split(text, "CLAUDE.md", true);
  const [squash, rebase] = parts.map(({ path }) => `[Why](${path.slice("/p/".length)})`);
  expect(after.read("/p/CLAUDE.md").text).toBe(
    `# Git\n\n- Never squash. ${squash}\n- Sign commits.\n\nAlways rebase first. ${rebase}\n`,
  );
  expect(after.read(parts[1].path).text).toContain(REASON);
  expect(split(text).parts).toEqual([]);
});

test("a run that was cut short after any write is finished by the next, with nothing twice", () => {
  const text = `${LONG}\n## Git\n\n- Never squash. ${REASON}\n`;
  const { edits, before } = split(text, "CLAUDE.md", true);
  const halfWritten = { kind: "write", path: "/p/.claude/skills/cutting-a-release/SKILL.md.cerrojo-tmp", text: "-" };
  expect(edits).toHaveLength(4);
  for (let count = 0; count < edits.length; count++) {
    const host = withEdits(before, [halfWritten, ...edits.slice(0, count)]);
    const again = split(text, "CLAUDE.md", true, host).edits;
    expect(again.slice(0, Math.max(count, 2))).toEqual(edits.slice(0, Math.max(count, 2)));
    expect(again).toHaveLength(4);
  }
});

test("makes no skill of text that a skill would run", () => {
  expect(split(LONG.replace("Tag the commit", "Tag it!`git tag`")).parts.map(({ kind }) => kind)).toEqual(["rule"]);
});

describe("the command", () => {
  test("writes nothing until --apply, spares a file of the same name, and leaves a project that passes check", () => {
    const repo = scratch({ ...CODE, "CLAUDE.md": LONG, ".claude/rules/api.md": "Mine." });
    expect(repo.cerrojo(["split"]).stdout).toMatch(/api-2\.md[\s\S]*cutting-a-release[\s\S]*about \d+ → \d+ tokens/);
    expect(repo.git("status", "--short")).toBe("");
    expect(repo.cerrojo(["split", "--apply"]).status).toBe(0);
    expect(repo.read(".claude/rules/api.md")).toBe("Mine.");
    expect(marks(repo.read("CLAUDE.md"))).toEqual(["always", "must"]);
    const { findings } = JSON.parse(repo.cerrojo(["check", "--json"]).stdout);
    expect(findings.filter(({ severity }) => severity !== "info")).toEqual([]);
  });

  test.runIf(hasClient("claude"))(
    "the real client loads each part when context says",
    async () => {
      const repo = scratch({ ...CODE, "CLAUDE.md": LONG });
      repo.cerrojo(["split", "--apply"]);
      const names = repo.git("ls-files", "-co").trim().split("\n");
      const files = Object.fromEntries(names.map((name) => [`repo/${name}`, repo.read(name)]));
      const calls = [
        { tool: "Read", input: { file_path: "$ROOT/repo/src/web/page.tsx" } },
        { tool: "Read", input: { file_path: "$ROOT/repo/src/api/orders.ts" } },
        { tool: "Skill", input: { skill: "cutting-a-release" } },
      ];
      const { requests } = await driveClaude({ id: "split", files }, { calls, answer: "allow" });
      const predicted = (...touched) => claudeContext(repo.session(), { touch: touched.map(repo.at) });
      const sent = ({ start, onDemand }) => marks([...start, ...onDemand].map(({ text }) => text));
      expect(requests.map(({ messages }) => marks(messages))).toEqual([
        sent(predicted()),
        sent(predicted("src/web/page.tsx")),
        sent(predicted("src/web/page.tsx", "src/api/orders.ts")),
        ["always", "must", "api", "release"],
      ]);
      expect(JSON.stringify(requests[0].messages)).toContain(predicted().listed[0].text);
      expect(marks(requests[1].messages)).toEqual(["always", "must"]);
    },
    60_000,
  );
});

test.each([
  ["a folder", {}, ".claude/"],
  ["a link to a folder", { ".claude": { link: "tooling" }, "tooling/settings.json": "{}" }, "tooling/"],
])(
  "moves no committed line into %s that git ignores",
  (_, files, pattern) => {
    const repo = scratch([{ ...CODE, ...files, "CLAUDE.md": LONG }, { ".gitignore": `${pattern}\n` }]);
    const cause = `because of \`${pattern}\` (.gitignore:1)`;
    expect(repo.cerrojo(["split"])).toMatchObject({ status: 0, stdout: expect.stringContaining(cause) });
    expect(repo.cerrojo(["split", "--apply"])).toMatchObject({ status: 2, stderr: expect.stringContaining(cause) });
    expect(repo.git("status", "--porcelain", "--ignored")).toBe("");
    // A file that is itself kept out of git has nothing to lose.
    repo.git("rm", "-q", "--cached", "CLAUDE.md");
    repo.write({ ".gitignore": `${pattern}\nCLAUDE.md\n` });
    expect(repo.cerrojo(["split", "--apply"]).status).toBe(0);
  },
  30_000,
);
