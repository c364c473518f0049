// The guard, `explain` and the lab must give one answer, whatever state the policies are in. No call is run.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { decideCall } from "../../src/analysis/decide/decide-call.ts";
import { takeSnapshot } from "../../src/apps/lab/capture/capture.ts";
import { predict } from "../../src/apps/lab/model/prediction.ts";
import { setUp } from "../../src/apps/lab/model/setup.ts";
import { openSnapshot } from "../../src/apps/lab/snapshot/world.ts";
import { claude } from "../../src/knowledge/agents/claude/index.ts";
import { answerIn, ask, payloadOf, policyWith } from "../support/guard.ts";
import { recordings } from "../support/recordings.ts";
import { scratch } from "../support/scratch.ts";

/** Every eighth call is judged in this process, and one in `SPAWNED` of those by the installed guard too. */
const CALLS = recordings("guard-node-shop/calls.jsonl").filter((_, index) => index % 8 === 0);
const SPAWNED = 16;
const POLICY = fs.readFileSync(path.resolve(import.meta.dirname, "../recordings/guard-node-shop/cerrojo.toml"), "utf8");
const OUTER = policyWith({ "no-listing": 'deny = [{ effect = "run", commands = ["ls", "git status"] }]' });

const guardsAnswer = ({ guard, judgement }) => (guard === "active" ? (judgement.refusal?.answer ?? "pass") : guard);

test.each([
  ["sound", {}, "pass"],
  ["missing", { "app/cerrojo.toml": null }],
  ["broken", { "app/cerrojo.toml": "version = " }],
  ["below another", { "cerrojo.toml": OUTER }, "deny"],
])(
  "with a policy that is %s",
  async (state, change, onListing) => {
    const repo = scratch({ "app/cerrojo.toml": POLICY, "app/README.md": "", ".gitignore": ".env\n" });
    const cwd = repo.at("app");
    expect(repo.cerrojo(["sync", "--agent", "claude"], { cwd }).status).toBe(0);
    repo.write({ "app/.env": "A=1\n", ...change });
    const host = repo.host();
    const session = { host, cwd, managedDir: repo.managedDir };
    const { snapshot } = await takeSnapshot(host, host.repository(cwd), cwd);
    const lab = setUp(openSnapshot(snapshot), { agent: claude, locks: "now", drills: [] });
    const [{ launch }] = claude.decide(session, { tool: "Bash", input: { command: "true" } }).hooks;
    const installed = ({ tool, input }) =>
      spawnSync(launch.argv[0], launch.argv.slice(1), {
        ...{ cwd, env: { ...repo.env, ...launch.env }, encoding: "utf8" },
        input: payloadOf([tool, input], cwd),
      });
    const from = (root, call) => JSON.parse(JSON.stringify(call).replaceAll("/case/repo", root));

    const calls = [{ tool: "Bash", input: { command: "ls" } }, ...CALLS.map(({ call }) => call)];
    const answers = calls.map((recorded, index) => {
      const call = from(cwd, recorded);
      const guard =
        index % SPAWNED === 0
          ? answerIn(installed(call))
          : ask(repo, [call.tool, call.input], { from: cwd, cwd, host, ownProject: cwd });
      const { decision, gaps } = predict(lab, from(snapshot.cwd, recorded));
      const explained = guardsAnswer(decideCall(claude, session, call));
      return { call, guard: guard.answer, explained, shown: gaps.length > 0 ? undefined : guardsAnswer(decision) };
    });
    expect(answers.filter(({ guard, explained, shown = guard }) => explained !== guard || shown !== guard)).toEqual([]);
    expect(answers.map(({ shown }) => shown)).toEqual(expect.arrayContaining(["pass", "deny"]));
    expect(answers.filter(({ shown }) => shown).length / answers.length).toBeGreaterThan(0.7);
    const causes = decideCall(claude, session, calls[0]).steps.map(({ cause }) => cause.kind);
    expect(causes.includes("last-good-policy")).toBe(state === "missing");
    if (onListing) expect(answers[0].guard).toBe(onListing);
  },
  60_000,
);
