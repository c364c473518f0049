// A subfolder's policy is enforced from the top of the repository, so `test` and `diff` must cover it there.
import { expect, test } from "vitest";
import { policyWith } from "../support/guard.ts";
import { NO_FORCE, project, synced } from "./support.ts";

const API = "packages/api/cerrojo.toml";
const DEPLOY = 'deny = [{ effect = "run", commands = ["make deploy"] }]';
const SCHEMA = 'deny = [{ effect = "write", paths = ["schema.sql"] }]';
const TOP = { "cerrojo.toml": policyWith({ "no-force": NO_FORCE }, 'agents = ["claude"]') };
const files = { ...TOP, [API]: policyWith({ deploy: DEPLOY, schema: SCHEMA }), "packages/api/schema.sql": "" };
const verdicts = ({ results }) => results.map(({ at, rule, verdict }) => `${at.file} ${rule} ${verdict}`);

test("test tries its rules from the top", () => {
  const repo = synced(files);
  expect(verdicts(repo.report("--no-drills"))).toEqual([
    "cerrojo.toml no-force holds",
    `${API} deploy holds`,
    `${API} schema holds`,
  ]);
  repo.write({ [API]: policyWith({ deploy: DEPLOY }, 'mode = "watch"'), "web/cerrojo.toml": "version = " });
  repo.write({ "test/fixtures/cerrojo.toml": "version = " });
  const { status, results, warnings } = repo.report("--no-drills", "--rule", "deploy");
  expect([status, results]).toMatchObject([1, [{ witness: { call: "cd packages/api && make deploy" } }]]);
  expect(warnings).toMatchObject([{ at: { file: "web/cerrojo.toml" } }]);
});

test("its checks are run by the locks of the top", () => {
  const checked = policyWith({ lint: 'check = "true"\nwhen = ["stop"]' });
  expect(verdicts(synced({ ...TOP, [API]: checked }).report("--no-hooks", "--rule", "lint"))).toEqual([
    `${API} lint cant-tell`,
  ]);
});

test("with no policy at the top, the subfolder is tested as a project", () => {
  const repo = project({ [API]: policyWith({ deploy: DEPLOY }, 'agents = ["claude"]') });
  expect(repo.runTest("--no-drills").stdout).toMatch(/packages\/api: deploy .* leaks/);
  repo.cerrojo(["sync"], { cwd: repo.at("packages/api") });
  expect(verdicts(repo.report("--no-drills"))).toEqual([`${API} deploy holds`]);
});

test("diff shows that it was weakened, removed or broken", () => {
  const repo = synced(files);
  repo.commit();
  const diffWith = (policy) => {
    repo.write({ [API]: policy });
    const { weaker, rules, looser } = JSON.parse(repo.cerrojo(["diff", "HEAD", "--json"]).stdout);
    const leaking = rules.filter(({ after }) => after === "leaks").map(({ rule }) => rule);
    return { weaker, leaking, looser: looser.map(({ witness }) => witness) };
  };
  expect(diffWith(policyWith({ schema: SCHEMA }))).toEqual({
    ...{ weaker: true, leaking: ["deploy"] },
    looser: ["cd packages/api && make deploy"],
  });
  expect(diffWith(null)).toMatchObject({ weaker: true, leaking: ["deploy", "schema"] });
  expect(diffWith("version = ").weaker).toBe(true);
});
