import { expect, test } from "vitest";
import { policyWith } from "../support/guard.ts";
import { NO_FORCE, synced } from "./support.ts";

const NOTHING = 'deny = [{ effect = "read", paths = ["a.txt"], except = ["a.txt"] }]';
const verdicts = ({ results }) => Object.fromEntries(results.map(({ rule, verdict }) => [rule, verdict]));

test("a rule that stops no try does not hold on the strength of another rule", () => {
  const rules = {
    dead: NOTHING,
    borrowed: `${NOTHING}\nstops = ["make deploy"]`,
    live: 'deny = [{ effect = "run", commands = ["make deploy"] }]',
  };
  const repo = synced({ "cerrojo.toml": policyWith(rules, 'agents = ["claude"]') });
  expect(verdicts(repo.report("--no-hooks"))).toEqual({ dead: "cant-tell", borrowed: "cant-tell", live: "holds" });
});

test("a policy further up counts, as it does for the guard, and what it forbids is no fault of the rule", () => {
  const repo = synced({ "cerrojo.toml": policyWith({ inner: NO_FORCE }, 'agents = ["claude"]') });
  repo.write({ "../cerrojo.toml": policyWith({ outer: 'deny = [{ effect = "push" }]' }) });
  expect(verdicts(repo.report("--no-hooks"))).toEqual({ inner: "holds" });
  repo.write({ "../cerrojo.toml": "version = " });
  expect(verdicts(repo.report("--no-hooks"))).toEqual({ inner: "over-blocks" });
});

test("a rule does not hold while one of its entries stops nothing", () => {
  const push = '{ effect = "push", force = true }';
  const rules = {
    half: `deny = [${push}, { effect = "read", paths = ["a.txt"], except = ["a.txt"] }]`,
    whole: `deny = [${push}]\nask = [{ effect = "push" }, { effect = "read", paths = ["b.txt"] }]`,
  };
  const report = synced({ "cerrojo.toml": policyWith(rules, 'agents = ["claude"]') }).report(
    "--no-hooks",
    "--no-drills",
  );
  expect(verdicts(report)).toEqual({ half: "cant-tell", whole: "holds" });
  expect(report.first.message).toContain("read a.txt");
});
