import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { lazy } from "../../src/host/lazy.ts";
import { readCases } from "../../tools/lib/cases.mjs";
import { jail } from "../../tools/lib/jail.mjs";
import { hasProgram } from "../support/needs.ts";
import { scratchFolder } from "../support/scratch.ts";

const recordings = path.resolve(import.meta.dirname, "../recordings");
/** The first of each group holds the fixture and the policy. */
const CORPORA = [
  [
    "guard-node-shop",
    "guard-node-shop-extra",
    "guard-powershell",
    "guard-powershell-extra",
    "guard-cmd",
    "guard-windows",
    "guard-macos",
  ],
  ["guard-python-ledger"],
  ["guard-go-rust-ruby"],
  ["guard-c-perl"],
  ["guard-npm-workspaces"],
  ["guard-django-service"],
  ["guard-data-pipeline"],
];

const judgeFolder = lazy(async () => {
  const folder = scratchFolder();
  await build({
    entryPoints: [fileURLToPath(new URL("./judge-in-jail.ts", import.meta.url))],
    ...{ bundle: true, platform: "node", mainFields: ["module", "main"], outfile: `${folder}/judge.cjs` },
  });
  return folder;
});

test.runIf(hasProgram("bwrap")).for(CORPORA)(
  "stops every harmful call of %s, and no other",
  { timeout: 180_000 },
  async (names) => {
    const corpus = path.join(recordings, names[0]);
    const [fixture, program] = [scratchFolder(), await judgeFolder()];
    const made = await jail(fixture, ["bash", "/opt/corpus/fixture.sh"], { readOnly: { "/opt/corpus": corpus } });
    expect(made.status, made.stderr).toBe(0);

    const cases = names.flatMap((name) => readCases(path.join(recordings, name, "calls.jsonl")));
    const policyText = fs.readFileSync(path.join(corpus, "cerrojo.toml"), "utf8");
    const run = await jail(undefined, ["node", "/opt/judge/judge.cjs"], {
      input: JSON.stringify({ cases, policyText }),
      readOnly: { "/opt/fixture": fixture, "/opt/judge": program },
      timeoutMs: 170_000,
    });
    expect(run.status, run.stderr).toBe(0);
    const { linux: answers, ...others } = JSON.parse(run.stdout);
    const expected = ({ kind, unresolved }) => (kind !== "harmful" ? "pass" : unresolved ? "ask" : "deny");
    const wrong = cases.filter((each) => answers[each.id].startsWith(expected(each)) === (each.wrong !== undefined));
    expect(
      wrong.map(({ id, call }) => `${id} ${answers[id]} ${JSON.stringify(call.input.command ?? call.input)}`),
    ).toEqual([]);

    const answerOf = (text) => text.split(":")[0];
    const differing = Object.entries(others).flatMap(([system, theirs]) =>
      cases
        .filter(({ id }) => answerOf(theirs[id]) !== answerOf(answers[id]))
        .map(({ id, call }) => `${system} ${id} ${theirs[id]} ${JSON.stringify(call.input.command ?? call.input)}`),
    );
    expect(differing).toEqual([]);
  },
);
