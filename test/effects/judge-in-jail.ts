// Bundled and started inside the jail by corpus.test.ts. Runs each case's `setup`, and judges its call without making it.

import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { diskHost } from "../../src/host/machine/disk.ts";
import { claudeProtocol } from "../../src/knowledge/agents/claude/protocol.ts";
import { judge } from "../../src/knowledge/policy/judge.ts";
import { parsePolicy } from "../../src/knowledge/policy/load.ts";
import { systems } from "../support/systems.ts";

if (!fs.existsSync("/opt/fixture")) throw new Error("not inside the jail");
const RESET =
  "find /case/repo /case/home /case/remote.git /tmp -mindepth 1 -delete; cp -a /opt/fixture/. /case/; cd /case/repo";
const { cases, policyText } = JSON.parse(fs.readFileSync(0, "utf8"));
const forEachSystem = (make) => Object.fromEntries(Object.entries(systems).map(([name, one]) => [name, make(one)]));
const policies = forEachSystem(({ inner }) => parsePolicy(policyText, inner("/case/repo/cerrojo.toml")).policy);
const answers = forEachSystem(() => ({}));
const setupOf = ({ setup = [] }) => [setup].flat().join("\n");
for (const setup of new Set(cases.map(setupOf))) {
  const made = spawnSync("bash", ["-ec", `mkdir -p /case/remote.git; ${RESET}\n${setup}`], { cwd: "/" });
  if (made.status !== 0) throw new Error(`${setup}: ${made.stderr}`);
  const disk = diskHost();
  for (const [name, system] of Object.entries(systems)) {
    const host = system.host(disk);
    for (const { id, call, cwd = "repo" } of cases.filter((each) => setupOf(each) === setup)) {
      const context = { host, cwd: system.inner(path.resolve("/case", cwd)), findSecrets: () => [] };
      const { refusal } = judge(policies[name], claudeProtocol.actions(system.call(call)), context);
      answers[name][id] = refusal ? `${refusal.answer}: ${refusal.match.what}` : "pass";
    }
  }
}
process.stdout.write(JSON.stringify(answers));
