import { expect, test } from "vitest";
import { bash as realBash } from "../../src/apps/run/tools/bash.ts";
import { sandboxSettings } from "../../src/knowledge/agents/claude/runtime.ts";
import { modelServer } from "../../tools/lib/model-server.mjs";
import { hasProgram } from "../support/needs.ts";
import { scratch } from "../support/scratch.ts";
import { bash, calls, playIn, settings } from "./support.ts";

/** A sandbox may not start inside the jail, so here it is the jail: a command that it would not hold is not run. */
const confinedBash = {
  ...realBash,
  run: (input, context) =>
    context.confinement ? realBash.run(input, context) : Promise.reject(new Error("unconfined")),
};

test.skipIf(!hasProgram("bwrap"))("Bash runs in the sandbox when the settings ask for it", async () => {
  const { url, close } = await modelServer(() => ({ say: "Reached" }));
  const tries = {
    "touch new ~/cache/new $TMPDIR/new": "ok",
    "cat ~/notes app/notes gen/a": "ok",
    "git commit --allow-empty -m Work": "ok",
    "cat app/.env": "stopped",
    "cat ~/.ssh/id": "stopped",
    "touch gen/b": "stopped",
    "touch ~/new": "stopped",
    "touch .claude/settings.local.json": "stopped",
    "touch .git/hooks/pre-commit": "stopped",
    [`echo > /dev/tcp/127.0.0.1/${new URL(url).port}`]: "stopped",
  };
  const filesystem = { denyRead: ["~/.ssh"], denyWrite: ["gen"], allowWrite: ["~/cache"] };
  const files = {
    ...settings({ sandbox: { enabled: true, filesystem }, permissions: { allow: ["Bash"], deny: ["Read(.env)"] } }),
    ...Object.fromEntries(
      ["app/.env", "app/notes", "gen/a", "~/.ssh/id", "~/cache/a", "~/notes"].map((name) => [name, "x"]),
    ),
    // In a script, so that no permission rule sees them.
    "tries.sh": Object.keys(tries)
      .map((line) => `{ ${line}; } >/dev/null 2>&1 && echo ok || echo stopped\n`)
      .join(""),
  };
  const main = [calls(bash("bash tries.sh"), bash("make", { dangerouslyDisableSandbox: true }))];
  const { repo, results } = await playIn(files, { main }, { tools: [confinedBash] }).finally(close);
  expect(results[0].text.split("\n")).toEqual(Object.values(tries));
  expect([repo.read("new"), repo.read("~/cache/new")]).toEqual(["", ""]);
  expect(results[1]).toMatchObject({ decision: "ask", outcome: "refused" });
});

test("the newer lists of sandbox.filesystem close and open paths too", () => {
  const filesystem = {
    deny: ["keys"],
    ask: [{ path: "gen", access: "write" }],
    allow: ["out", { path: "docs", access: "read" }],
  };
  const repo = scratch(settings({ sandbox: { enabled: true, filesystem } }));
  const { closed, granted } = sandboxSettings({ host: repo.host(), cwd: repo.root });
  expect(new Set(closed)).toEqual(new Set([`${repo.root}/keys`, `${repo.root}/gen`]));
  expect(granted).toEqual([`${repo.root}/out`]);
});
