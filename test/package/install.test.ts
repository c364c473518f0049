import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { lazy } from "../../src/host/lazy.ts";
import { bash, claudeTranscript } from "../review/support.ts";
import { hasNode22 } from "../support/needs.ts";
import { scratch, scratchFolder } from "../support/scratch.ts";

const ROOT = path.resolve(import.meta.dirname, "../..");
const NODES = { "this Node": path.dirname(process.execPath), "Node 22": hasNode22() && `${process.env.NODE_22}/bin` };

function copy(files, to) {
  for (const file of files) fs.cpSync(path.join(ROOT, file), path.join(to, file), { recursive: true });
}

/** As from a terminal: the npm that runs these tests leaves its own settings in the environment. */
function npm(node, args, cwd) {
  const own = Object.entries(process.env).filter(([name]) => !name.startsWith("npm_"));
  const env = { ...Object.fromEntries(own), PATH: `${node}:${process.env.PATH}` };
  const quick = ["--prefer-offline", "--no-audit", "--no-fund", "--no-update-notifier", "--loglevel=error"];
  return execFileSync("npm", [...args, ...quick], { cwd, env, encoding: "utf8" });
}

const manifest = JSON.parse(fs.readFileSync(`${ROOT}/package.json`, "utf8"));
/** A third of what an install from git would unpack, and the build uses none of them. */
const TEST_TOOLS = ["@biomejs/biome", "axe-core", "knip", "playwright-core", "vitest"];

const SOURCES = {
  tarball: lazy(() => {
    // Packed from a copy without `prepare`, which would build again under the other tests.
    const packed = scratchFolder();
    copy(["README.md", "LICENSE", "dist", "schema"], packed);
    fs.writeFileSync(`${packed}/package.json`, JSON.stringify({ ...manifest, scripts: {} }));
    return path.join(packed, npm(NODES["this Node"], ["pack"], packed).trim());
  }),
  "git URL": lazy(() => {
    const remote = scratch();
    copy(["package-lock.json", "tsconfig.json", "LICENSE", "src", "scripts", "schema", "examples"], remote.root);
    const needed = Object.entries(manifest.devDependencies).filter(([name]) => !TEST_TOOLS.includes(name));
    remote.commit({ "package.json": JSON.stringify({ ...manifest, devDependencies: Object.fromEntries(needed) }) });
    return `git+file://${remote.root}`;
  }),
};

/** The loop of the README. The guard is started as Claude Code starts it, by the command that `init` registered. */
function walkTheLoop(repo, run) {
  function cerrojo(...args) {
    const { status, stdout, stderr } = run("cerrojo", args);
    expect(status, `${args.join(" ")}\n${stdout}${stderr}`).toBe(0);
    return stdout;
  }
  function guard(command) {
    const [hook] = JSON.parse(repo.read(".claude/settings.json")).hooks.PreToolUse[0].hooks;
    const payload = { hook_event_name: "PreToolUse", cwd: repo.root, tool_name: "Bash", tool_input: { command } };
    return run("sh", ["-c", hook.command], JSON.stringify(payload)).stdout;
  }
  expect(run("cerrojo", ["check"]).stdout).toMatch(/agents-md-ignored[\s\S]*1 lockable/);
  claudeTranscript(repo, [bash("make nuke")]);
  expect(cerrojo("review")).toContain('Lock "Never run `make nuke`."');
  cerrojo("init", "--yes", "--no-user", "--agent", "claude");
  expect(cerrojo("adopt", "--yes")).toContain("Added 1 rule");
  expect(cerrojo("test", "--no-hooks", "--no-drills", "--rule", "never-run-make-nuke")).toContain("1 rule: 1 holds");
  expect(guard("git push -f origin x")).toContain("no-force-push");
  expect(guard("rm notes.txt")).toBe("");
  repo.write({ "notes.txt": null });
  cerrojo("undo", "last");
  expect(repo.read("notes.txt")).toBe("Keep me.\n");
}

const ways = [
  ["tarball", "globally", "this Node"],
  ["tarball", "as a development dependency", "Node 22"],
  // These two download the build tools, so only CI runs them.
  ...(process.env.CI
    ? [
        ["git URL", "globally", "Node 22"],
        ["git URL", "as a development dependency", "this Node"],
      ]
    : []),
].filter(([, , node]) => NODES[node]);

test.each(ways)("installed from a %s %s, it runs the loop on %s", { timeout: 300_000 }, (source, how, nodeName) => {
  const node = NODES[nodeName];
  const repo = scratch({
    "package.json": "{}",
    ".gitignore": "node_modules\n",
    "CLAUDE.md": "Never run `make nuke`.\n",
    "notes.txt": "Keep me.\n",
    "AGENTS.md": "Use pnpm.\n",
  });
  const prefix = scratchFolder();
  const isGlobal = how === "globally";
  npm(
    node,
    ["install", ...(isGlobal ? ["--global", "--prefix", prefix] : ["--save-dev"]), SOURCES[source]()],
    repo.root,
  );
  const env = {
    ...repo.env,
    CLAUDE_PROJECT_DIR: repo.root,
    PATH: `${isGlobal ? `${prefix}/bin` : repo.at("node_modules/.bin")}:${node}:/usr/bin:/bin`,
  };
  const run = (program, args, input) => spawnSync(program, args, { cwd: repo.root, env, input, encoding: "utf8" });

  walkTheLoop(repo, run);

  const installed = isGlobal ? `${prefix}/lib/node_modules/cerrojo` : repo.at("node_modules/cerrojo");
  expect(fs.readFileSync(`${installed}/dist/THIRD-PARTY-LICENSES.txt`, "utf8")).toMatch(/^preact [\s\S]*^unbash /m);
  if (isGlobal) {
    expect(run("cerrojo", ["lab", "--export", "lab.html"]).status).toBe(0);
    expect(repo.read("lab.html")).toContain("no-force-push");
    return;
  }
  const program = 'import("cerrojo").then((entry) => console.log(Object.keys(entry).join()))';
  expect(run("node", ["-e", program]).stdout).toBe("check,context,explain\n");
  repo.write({
    "use.mts": 'import { explain } from "cerrojo";\nexport const wrong: number = explain("ls").decision;\n',
  });
  const typed = run("node", [`${ROOT}/node_modules/typescript/bin/tsc`, "--noEmit", "--module", "nodenext", "use.mts"]);
  expect(typed.stdout.match(/error TS\d+/g)).toEqual(["error TS2322"]);
});
