import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { productionOffer } from "../../src/analysis/install/init/production-offer.ts";
import { propose } from "../../src/analysis/install/init/proposal.ts";
import { diskHost } from "../../src/host/machine/disk.ts";
import { judge } from "../../src/knowledge/policy/judge.ts";
import { parsePolicy } from "../../src/knowledge/policy/load.ts";
import { policyToToml } from "../../src/knowledge/policy/to-toml.ts";
import { scratch, scratchFolder } from "../support/scratch.ts";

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

test("init offers a rule for production, which tells it from products", () => {
  const offer = (deploy) => {
    const repo = scratch({ Makefile: `deploy:\n\tkubectl --context ${deploy} apply -f app.yaml\n` });
    return { repo, text: productionOffer(repo.host(), repo.root)[0]?.text };
  };
  expect(offer("products").text).toBeUndefined();
  const { repo, text } = offer("eu-prod");
  const { policy } = parsePolicy(
    `version = 1\n[[rule]]\nid = "a"\nsay = "No."\n${text.split("`")[1]}`,
    repo.at("cerrojo.toml"),
  );
  const context = { host: repo.host(), cwd: repo.root, findSecrets: () => [] };
  const answer = (command) => judge(policy, [{ kind: "shell", command }], context).refusal?.answer;
  expect(["make deploy", "make -n deploy", "kubectl --context products apply -f a"].map(answer)).toEqual([
    "deny",
    undefined,
    undefined,
  ]);
});
