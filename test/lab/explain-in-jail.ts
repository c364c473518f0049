// Bundled and started inside the jail by corpus.test.ts. Gives what `explain` and the served lab say of each call, and snapshots.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { decideCall } from "../../src/analysis/decide/decide-call.ts";
import { takeSnapshot } from "../../src/apps/lab/capture/capture.ts";
import { predict } from "../../src/apps/lab/model/prediction.ts";
import { setUp } from "../../src/apps/lab/model/setup.ts";
import { diskWorld } from "../../src/apps/lab/served/disk-world.ts";
import { diskHost } from "../../src/host/machine/disk.ts";
import { agentNamed } from "../../src/knowledge/agents/all.ts";

if (!fs.existsSync("/opt/fixture")) throw new Error("not inside the jail");
const RESET =
  "find /case/repo /case/home /case/remote.git /tmp -mindepth 1 -delete; cp -a /opt/fixture/. /case/; cd /case/repo";

async function main() {
  const results = [];
  for (const { setup, cwd: folder, calls } of JSON.parse(fs.readFileSync(0, "utf8"))) {
    execFileSync("bash", ["-ec", `mkdir -p /case/remote.git; ${RESET}\n${setup}`], { cwd: "/", stdio: "pipe" });
    const [host, cwd] = [diskHost(), path.resolve("/case", folder)];
    // As `explain` does, but with one session, which spares starting git for each call.
    const session = { host, cwd };
    const take = async (machine) =>
      (await takeSnapshot(host, host.repository("/case/repo"), cwd, { machine })).snapshot;
    const snapshot = await take(false);
    const served = setUp(diskWorld(host, snapshot), { agent: agentNamed("claude"), locks: "now", drills: [] });
    results.push({
      served: calls
        .map((call) => predict(served, call))
        .map(({ decision, isCertain }) => ({ decision: decision.decision, certain: isCertain })),
      explained: calls
        .map((call) => decideCall(agentNamed("claude"), session, call))
        .map(({ decision, certain }) => ({ decision, certain })),
      snapshot,
      ofMachine: results.length === 0 ? await take(true) : undefined,
    });
  }
  process.stdout.write(JSON.stringify(results));
}
main();
