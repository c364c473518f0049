// Bundled and started inside the jail by corpus.test.ts. Gives what the guard, `explain` and the lab say of each call.

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { decideCall } from "../../src/analysis/decide/decide-call.ts";
import { captureSnapshot } from "../../src/apps/lab/capture/capture.ts";
import { predict } from "../../src/apps/lab/model/prediction.ts";
import { setUp } from "../../src/apps/lab/model/setup.ts";
import { diskWorld } from "../../src/apps/lab/served/disk-world.ts";
import { openSnapshot } from "../../src/apps/lab/snapshot/world.ts";
import { lazy } from "../../src/host/lazy.ts";
import { diskHost } from "../../src/host/machine/disk.ts";
import { agentNamed } from "../../src/knowledge/agents/all.ts";
import { withCachedGit } from "../support/cached-git.ts";
import { loadGuard } from "./guard-in-process.ts";

if (!fs.existsSync("/opt/fixture")) throw new Error("not inside the jail");
const RESET =
  "find /case/repo /case/home /case/remote.git /tmp -mindepth 1 -delete; cp -a /opt/fixture/. /case/; cd /case/repo";

const claude = agentNamed("claude");

const summary = ({ decision, guard, judgement }, certain) => ({
  ...{ decision, certain, meetsGuard: guard === "active" },
  // Also given for a call that would not meet the guard, as after a start in a subfolder.
  guard: judgement ? (judgement.refusal?.answer ?? "pass") : "no policy",
});

function labAnswers(world, calls) {
  const setup = setUp(world, { agent: claude, locks: "now", drills: [] });
  return calls.map((call) => predict(setup, call)).map(({ decision, isCertain }) => summary(decision, isCertain));
}

async function answersIn({ cwd: folder, calls, state }, guard, isFirst) {
  const cwd = path.resolve("/case", folder);
  const host = diskHost();
  const take = async (machine) =>
    (await captureSnapshot(host, host.repository("/case/repo"), cwd, { machine })).snapshot;
  const snapshot = await take(false);
  // As `explain` does, but with one session.
  const session = { host, cwd };
  const payloadOf = ({ tool, input }) =>
    JSON.stringify({
      hook_event_name: "PreToolUse",
      permission_mode: "default",
      cwd,
      tool_name: tool,
      tool_input: input,
    });
  process.chdir(cwd);
  return {
    snapshot,
    ofMachine: isFirst ? await take(true) : undefined,
    explained: calls.map((call) => decideCall(claude, session, call)).map((one) => summary(one, one.certain)),
    served: state ? [] : labAnswers(diskWorld(host, snapshot), calls),
    exported: labAnswers(openSnapshot(JSON.parse(JSON.stringify(snapshot))), calls),
    // Last, because the guard writes its log and its copies for `undo`.
    guarded: calls.map((call) => guard(payloadOf(call))),
  };
}

async function main() {
  const groups = JSON.parse(fs.readFileSync(0, "utf8"));
  const results = [];
  const guard = lazy(() => loadGuard("/case/repo/.cerrojo/guard.cjs"));
  for (const group of groups) {
    execFileSync("bash", ["-ec", `mkdir -p /case/remote.git; ${RESET}\n${group.setup}`], { cwd: "/", stdio: "pipe" });

    results.push(await withCachedGit(() => answersIn(group, guard(), results.length === 0)));
    process.chdir("/");
  }
  process.stdout.write(JSON.stringify(results));
}
main();
