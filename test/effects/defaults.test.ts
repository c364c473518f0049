import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { propose } from "../../src/analysis/install/init/proposal.ts";
import { diskHost } from "../../src/host/machine/disk.ts";
import { judge } from "../../src/knowledge/policy/judge.ts";
import { parsePolicy } from "../../src/knowledge/policy/load.ts";
import { policyToToml } from "../../src/knowledge/policy/to-toml.ts";
import { scratchFolder } from "../support/scratch.ts";

const corpus = path.resolve(import.meta.dirname, "../recordings/defaults");

test("the stock rules stop reported disasters, and pass their look-alikes", { timeout: 60_000 }, () => {
  const top = scratchFolder();
  const env = { PATH: process.env.PATH, HOME: `${top}/home`, GIT_CONFIG_NOSYSTEM: "1" };
  const cwd = execFileSync("bash", [`${corpus}/fixture.sh`, top], { env, encoding: "utf8" }).trim();
  const host = diskHost({ env });
  const rules = propose(host, cwd).offers.flatMap(({ rule, from }) => (from ? [] : rule));
  const { policy } = parsePolicy(policyToToml({ agents: [], rules }), `${cwd}/cerrojo.toml`);
  const lines = fs.readFileSync(`${corpus}/reported.txt`, "utf8").match(/^(stop|pass) .*/gm);
  const wrong = lines.filter((line) => {
    const { refusal } = judge(policy, [{ kind: "shell", command: line.slice(5) }], {
      host,
      cwd,
      findSecrets: () => [],
    });
    return line.startsWith("stop") !== Boolean(refusal);
  });
  expect(lines.length).toBeGreaterThan(400);
  expect(wrong).toEqual([]);
});
