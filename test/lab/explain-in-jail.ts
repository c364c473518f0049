// Bundled and started inside the jail by corpus.test.ts. Gives what `explain` says of each call, and snapshots.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { decideCall } from "../../src/analysis/decide/decide-call.ts";
import { takeSnapshot } from "../../src/apps/lab/capture/capture.ts";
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
    results.push({
      explained: calls
        .map((call) => decideCall(agentNamed("claude"), session, call))
        .map(({ decision, certain }) => ({ decision, certain })),
      snapshot: await take(false),
      ofMachine: results.length === 0 ? await take(true) : undefined,
    });
  }
  process.stdout.write(JSON.stringify(results));
}
main();
