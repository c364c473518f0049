import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { beforeAll, expect, test } from "vitest";
import { hasNode22 } from "../support/needs.ts";
import { scratch, scratchFolder } from "../support/scratch.ts";

const ROOT = path.resolve(import.meta.dirname, "../..");
const NODES = { "this Node": path.dirname(process.execPath), "Node 22": hasNode22() && `${process.env.NODE_22}/bin` };
const sources = {};

function copy(files, to) {
  for (const file of files) fs.cpSync(path.join(ROOT, file), path.join(to, file), { recursive: true });
}

/** As from a terminal: the npm that runs these tests leaves its own settings in the environment. */
function npm(node, args, cwd) {
  const own = Object.entries(process.env).filter(([name]) => !name.startsWith("npm_"));
  const env = { ...Object.fromEntries(own), PATH: `${node}:${process.env.PATH}` };
  return execFileSync("npm", [...args, "--prefer-offline", "--loglevel=error"], { cwd, env, encoding: "utf8" });
}

beforeAll(() => {
  // Packed from a copy without `prepare`, which would build again under the other tests.
  const packed = scratchFolder();
  copy(["package.json", "README.md", "LICENSE", "dist", "schema"], packed);
  npm(NODES["this Node"], ["pkg", "delete", "scripts.prepare"], packed);
  sources.tarball = path.join(packed, npm(NODES["this Node"], ["pack"], packed).trim());

  const remote = scratch();
  copy(
    ["package.json", "package-lock.json", "tsconfig.json", "LICENSE", "src", "scripts", "schema", "examples"],
    remote.root,
  );
  remote.commit();
  sources["git URL"] = `git+file://${remote.root}`;
});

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

test.each(ways)("installed from a %s %s, it works on %s", { timeout: 300_000 }, (source, how, nodeName) => {
  const node = NODES[nodeName];
  const repo = scratch({
    "package.json": "{}",
    ".gitignore": "node_modules\n",
    "CLAUDE.md": "Hello.\n",
    "AGENTS.md": "Use pnpm.\n",
  });
  const prefix = scratchFolder();
  const isGlobal = how === "globally";
  npm(node, ["install", ...(isGlobal ? ["--global", "--prefix", prefix] : ["--save-dev"]), sources[source]], repo.root);
  const env = {
    ...repo.env,
    PATH: `${isGlobal ? `${prefix}/bin` : repo.at("node_modules/.bin")}:${node}:/usr/bin:/bin`,
  };
  const run = (program, args, input) => spawnSync(program, args, { cwd: repo.root, env, input, encoding: "utf8" });

  expect(run("cerrojo", ["check"]).stdout).toContain("agents-md-ignored");
  expect(run("cerrojo", ["init", "--yes"]).status).toBe(0);
  const payload = {
    hook_event_name: "PreToolUse",
    cwd: repo.root,
    tool_name: "Bash",
    tool_input: { command: "git push -f origin x" },
  };
  const refusal = run("cerrojo", ["guard"], JSON.stringify(payload));
  expect(refusal.stdout + refusal.stderr).toContain("no-force-push");
  expect(run("cerrojo", ["lab", "--export", "lab.html"]).status).toBe(0);
  expect(repo.read("lab.html")).toContain("no-force-push");

  const installed = isGlobal ? `${prefix}/lib/node_modules/cerrojo` : repo.at("node_modules/cerrojo");
  expect(fs.readFileSync(`${installed}/dist/THIRD-PARTY-LICENSES.txt`, "utf8")).toMatch(/^preact [\s\S]*^unbash /m);
  if (isGlobal) return;
  const program = 'import("cerrojo").then((entry) => console.log(Object.keys(entry).join()))';
  expect(run("node", ["-e", program]).stdout).toBe("check,context,explain\n");
  repo.write({
    "use.mts": 'import { explain } from "cerrojo";\nexport const wrong: number = explain("ls").decision;\n',
  });
  const typed = run("node", [`${ROOT}/node_modules/typescript/bin/tsc`, "--noEmit", "--module", "nodenext", "use.mts"]);
  expect(typed.stdout.match(/error TS\d+/g)).toEqual(["error TS2322"]);
});
