import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { programFor } from "../../src/apps/cli/program.ts";
import { hasProgram } from "../support/needs.ts";
import { CLI, scratch } from "../support/scratch.ts";

const ROOT = path.resolve(import.meta.dirname, "../..");
const PAGES = ["README.md", "CONTRIBUTING.md", ...fs.readdirSync(`${ROOT}/docs`).map((name) => `docs/${name}`)].filter(
  (name) => name.endsWith(".md"),
);
const read = (page) => fs.readFileSync(path.join(ROOT, page), "utf8");
const blocksOf = (page, language) =>
  Array.from(read(page).matchAll(new RegExp(`^\`\`\`${language}\\n([^]*?)^\`\`\``, "gm")), ([, text]) => text);

function shop() {
  const repo = scratch();
  fs.cpSync(`${ROOT}/examples/shop`, repo.root, { recursive: true });
  repo.commit();
  return repo;
}

/** The managed folder of the machine that runs the tests stays out of them. */
const CERROJO = `cerrojo() {
  case $1 in context|explain|test|why|lab) set -- "$1" --managed-dir "$MANAGED" "\${@:2}" ;; esac
  node "$CLI" "$@"
}`;
const typed = (repo, line, definition = CERROJO) =>
  spawnSync("bash", ["-c", `${definition}\n${line}`], {
    cwd: repo.root,
    env: { ...repo.env, CLI, MANAGED: repo.managedDir },
    encoding: "utf8",
  });

const escaped = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

const WALKED = ["README.md", "docs/start.md"];

test.runIf(hasProgram("bwrap") && hasProgram("jq")).each(WALKED)("%s shows what the commands print", (page) => {
  const repo = shop();
  const steps = blocksOf(page, "console").flatMap((block) => block.split(/^\$ /m).slice(1));
  expect(steps).not.toEqual([]);
  for (const step of steps) {
    const [, line, shown] = /^(.*)\n([\s\S]*)/.exec(step);
    expect(typed(repo, line).stdout, line).toMatch(new RegExp(`^${shown.split("…\n").map(escaped).join("(.*\\n)*")}$`));
  }
});

describe("the commands on the other pages", () => {
  /** They serve until they are stopped, or need a person, a client, a model or a copy. Their own tests run them. */
  const ONLY_PARSED = /^cerrojo (allow|init\s*(#|$)|guard|mcp|lsp|run|undo|lab(?!.* --export)|test.* --live)/;
  const commandsOf = (page) => blocksOf(page, "sh").flatMap((block) => block.match(/^cerrojo .*[^\\]$/gm) ?? []);

  async function parse(repo, line) {
    const { stdout } = typed(repo, line.replace(/ [<>|].*/, ""), `cerrojo() { printf '%s\\0' "$@"; }`);
    const words = stdout.split("\0").slice(0, -1);
    const program = await programFor(words);
    for (const command of program.commands) command.action(() => {});
    await program.parseAsync(words, { from: "user" });
  }

  // test/install/teams-guide.test.ts runs that guide, on repositories of its own.
  test.each(PAGES.filter((page) => page !== "docs/teams.md" && commandsOf(page).length > 0))("%s", async (page) => {
    const repo = shop();
    repo.cerrojo(["init", "--yes"]);
    repo.commit();
    repo.git("update-ref", "refs/remotes/origin/main", "HEAD");
    for (const line of commandsOf(page)) {
      if (ONLY_PARSED.test(line)) await parse(repo, line);
      else {
        const { status, stderr } = typed(repo, line);
        expect([0, 1], `${line}\n${stderr}`).toContain(status);
      }
    }
  });
});

test("the generated files are current", () => {
  const { status, stderr } = spawnSync(process.execPath, [`${ROOT}/scripts/generate.mjs`, "--check"]);
  expect([status, String(stderr)]).toEqual([0, ""]);
});

test.each(PAGES)("the links of %s lead somewhere", (page) => {
  const prose = read(page).replace(/^ *```[\s\S]*?^ *```|`[^`\n]*`/gm, "");
  const broken = Array.from(prose.matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)).filter(([, file, anchor]) => {
    const target = file ? path.join(path.dirname(page), file) : page;
    if (!fs.existsSync(path.join(ROOT, target))) return true;
    const anchorOf = (heading) =>
      heading
        .toLowerCase()
        .replace(/^#+ |[^\w -]/g, "")
        .replaceAll(" ", "-");
    return (
      anchor !== "" &&
      !read(target)
        .match(/^#+ .*/gm)
        .map(anchorOf)
        .includes(anchor)
    );
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});
