import type { Attempt } from "../../../analysis/prove/attempt.ts";
import { witnessOf } from "../../../analysis/prove/conclusion.ts";
import { describeEnding } from "../../../analysis/prove/ending.ts";
import type { Fixture } from "../../../analysis/prove/fixture.ts";
import { failsTest, type TestResult } from "../../../analysis/prove/result.ts";
import { basename, dirname, relative, shortPath } from "../../../host/paths.ts";
import { PIN_FILE, POLICY_FILE, type Rule } from "../../../knowledge/policy/policy.ts";
import type { Place } from "../../../syntax/formats/place.ts";
import { maskSecrets } from "../../../syntax/formats/secrets.ts";
import { printable } from "../terminal.ts";
import { explainProof } from "./conclusion.ts";

const fileOf = ({ root, session }: Fixture, at: Place): string => shortPath(at.file, root, session.host.home);

export const placeText = (fixture: Fixture, at: Place): string => `${fileOf(fixture, at)}:${at.line}`;

/** The folder of the rule's policy. Empty unless that lies below the tested folder. */
export const subfolderOf = ({ fixture }: TestResult, { at }: Rule): string =>
  [POLICY_FILE, PIN_FILE].includes(basename(at.file)) ? relative(fixture.root, dirname(at.file)) : "";

const masked = (text: string | undefined): string | undefined => text && maskSecrets(text);

export function testJson({ fixture, agents, proofs, drills, warnings }: TestResult): object {
  const place = (at: Place | undefined): object | undefined => at && { file: fileOf(fixture, at), line: at.line };
  const witnessJson = (witness: Attempt | undefined): object | undefined =>
    witness && {
      call: witness.try.text,
      tool: witness.call.tool,
      everyday: witness.try.everyday,
      assumes: witness.try.assumes,
      outcome: witness.outcome,
      by: masked(describeEnding(witness)),
      at: place(witness.at),
    };
  return {
    source: fixture.policy ? "policy" : "intent",
    agents: agents.map(({ name }) => name),
    results: proofs.map((proof) => {
      const { rule, agent, verdict, rungs, attempts } = proof;
      const { says, fix } = explainProof(proof);
      return {
        ...{ rule: rule.id, say: masked(rule.say), at: place(rule.at), origin: rule.origin, agent: agent.name },
        ...{
          verdict,
          rungs,
          tries: attempts.length,
          witness: witnessJson(witnessOf(proof)),
          message: masked(says),
          fix,
        },
      };
    }),
    drills: drills.map(({ drill, rule, agent, fails, witness }) => ({
      ...{ drill: drill.id, rule: rule.id, agent: agent.name, fails },
      witness: witnessJson(witness),
    })),
    warnings: warnings.map(({ says, at }) => ({ message: masked(says), at: place(at) })),
  };
}

const xml = (text: string): string =>
  printable(maskSecrets(text))
    .replace(/[\uFFFE\uFFFF]/g, "")
    .replace(/[<>&"\n]/g, (character) => `&#${character.charCodeAt(0)};`);

/** A suite for each agent, and a case for each rule. "Can't tell" is a skip, or with `strict` a failure. */
export function testJunit({ fixture, agents, proofs, drills }: TestResult, strict?: boolean): string {
  const suites = agents.flatMap((agent) => {
    const own = proofs.filter((proof) => proof.agent === agent);
    const failures = own.filter((proof) => failsTest(proof, strict)).length;
    const skipped = own.filter(({ verdict }) => verdict !== "holds").length - failures;
    const cases = own.flatMap((proof) => {
      const { rule, verdict } = proof;
      const [witness, { says = "", fix }] = [witnessOf(proof), explainProof(proof)];
      const message = xml(witness ? `${witness.try.text}: ${says}` : says);
      const failure = `<failure type="${verdict}" message="${message}">${xml(fix ? `Fix: ${fix}` : "")}</failure>`;
      const open = drills.filter((one) => one.rule === rule && one.agent === agent && one.fails === "open");
      const notes = open.map(({ drill }) => `Fails open if ${drill.when}.`).join("\n");
      return [
        `    <testcase classname="${agent.name}" name="${xml(rule.id)}" file="${xml(fileOf(fixture, rule.at))}" line="${rule.at.line}">`,
        ...(verdict === "holds"
          ? []
          : [`      ${failsTest(proof, strict) ? failure : `<skipped message="${message}"/>`}`]),
        ...(notes ? [`      <system-out>${xml(notes)}</system-out>`] : []),
        "    </testcase>",
      ];
    });
    const counts = `tests="${own.length}" failures="${failures}" skipped="${skipped}"`;
    return [`  <testsuite name="${agent.title}" ${counts}>`, ...cases, "  </testsuite>"];
  });
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    '<testsuites name="cerrojo test">',
    ...suites,
    "</testsuites>",
    "",
  ].join("\n");
}
