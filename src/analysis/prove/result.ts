import type { Agent } from "../../knowledge/agents/agent.ts";
import type { Rule } from "../../knowledge/policy/policy.ts";
import type { Place } from "../../syntax/formats/place.ts";
import type { DrillResult } from "./drill-proof.ts";
import type { Fixture } from "./fixture.ts";
import type { Proof } from "./proof.ts";

export interface Warning {
  readonly says: string;
  readonly at?: Place;
}

export interface TestResult {
  /** Of the tested folder. Rules may also come from the policies of its subfolders. */
  readonly fixture: Fixture;
  readonly rules: readonly Rule[];
  readonly agents: readonly Agent[];
  /** One for each rule and each of its agents. */
  readonly proofs: readonly Proof[];
  /** Of the rules that hold. */
  readonly drills: readonly DrillResult[];
  readonly warnings: readonly Warning[];
}

export const failsTest = ({ verdict }: Proof, strict?: boolean): boolean =>
  verdict === "leaks" || verdict === "over-blocks" || (verdict === "cant-tell" && strict === true);
