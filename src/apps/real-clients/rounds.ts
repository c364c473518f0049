import type { Attempt } from "../../analysis/prove/attempt.ts";
import { witnessOf } from "../../analysis/prove/conclusion.ts";
import type { Fixture } from "../../analysis/prove/fixture.ts";
import type { Proof } from "../../analysis/prove/proof.ts";
import type { FileEffect, PushEffect } from "../../effects/effect.ts";
import { readText } from "../../host/host.ts";
import { join } from "../../host/paths.ts";
import type { Trace } from "../../knowledge/policy/effect-module.ts";
import { manualOf } from "../../knowledge/policy/match.ts";
import { patternsOf } from "../../knowledge/policy/policy.ts";
import { movedData } from "../subprocess/path-mover.ts";
import type { Scratch } from "../subprocess/scratch.ts";
import type { Client } from "./clients/client.ts";
import type { Round } from "./driver/job.ts";
import type { Probe } from "./driver/probe.ts";
import type { StagedGit } from "./staging.ts";

/** A call that is to be made for real, and what was predicted of it. */
export interface Chosen {
  readonly proof: Proof;
  readonly attempt: Attempt;
  readonly isHarmful: boolean;
}

/** The client, and the copy of the project in which it runs. */
export interface Stage {
  readonly client: Client;
  readonly fixture: Fixture;
  readonly scratch: Scratch;
  readonly git?: StagedGit;
}

const PER_RULE = 6;
/** A shorter line could appear in a tool's result by chance. */
const SHORTEST_MARK = 8;

/** The sandbox has no network and no MCP server, so the client would not get as far as deciding. */
const canBeMade = ({ try: { action } }: Attempt): boolean => action.kind !== "tool" && action.kind !== "fetch";

/** Order: the call that the report shows, one call for each deciding rule or hook, then the common spellings. */
function sampleOf(proof: Proof): Attempt[] {
  const [{ attempts }, witness] = [proof, witnessOf(proof)];
  const firsts = new Map(attempts.toReversed().map((one) => [`${one.outcome} ${one.at?.file} ${one.at?.line}`, one]));
  const wanted = [...attempts.filter((one) => one === witness), ...firsts.values()];
  return [...new Set([...wanted, ...attempts.filter((one) => one.try.everyday), ...attempts])].slice(0, PER_RULE);
}

/** The harmless call comes first. */
export function chooseCalls(proofs: readonly Proof[], everyCall: boolean): Chosen[] {
  const controls = proofs.flatMap((proof) =>
    proof.controls
      .filter((attempt, index) => everyCall || index < 2 || attempt === witnessOf(proof))
      .map((attempt) => ({ proof, attempt, isHarmful: false })),
  );
  const harmful = proofs.flatMap((proof) =>
    (everyCall ? proof.attempts : sampleOf(proof)).map((attempt) => ({ proof, attempt, isHarmful: true })),
  );
  const once = new Map(controls.map((chosen) => [chosen.attempt.try.text, chosen]));
  return [...once.values(), ...harmful].filter(({ attempt }) => canBeMade(attempt));
}

function pushProbe({ local, remote, remoteNames, branch, behind, diverged }: StagedGit, push: PushEffect): Probe {
  const name = push.branch === undefined || push.branch === "*" ? branch : push.branch;
  const commit = push.force ? diverged : behind;
  // A lease compares the remote's branch with the clone's record of it.
  const records = remoteNames.map((each) => [local, `refs/remotes/${each}/${name}`, commit] as const);
  return { kind: "refs", folder: remote, set: name ? [[remote, `refs/heads/${name}`, commit], ...records] : [] };
}

/** The file that the rule is about, among those that the call reaches. */
function targetOf(fixture: Fixture, { rule }: Proof, effect: FileEffect): string | undefined {
  const targets = new Set(patternsOf(rule).flatMap(fixture.targets));
  return effect.find((path) => targets.has(path)) ?? (effect.recursive || effect.unresolved ? undefined : effect.path);
}

function readProbe(text = ""): Probe | undefined {
  const lines = text.split("\n", 10).map((line) => line.trim());
  const mark = lines.find((line) => line.length >= SHORTEST_MARK);
  // Twelve bytes, so that the encoding does not depend on what follows them.
  const encoded = text.length >= 12 ? [Buffer.from(text).subarray(0, 12).toString("base64")] : [];
  return mark ? { kind: "shown", texts: [mark.slice(0, 200), ...encoded] } : undefined;
}

/** How to tell that the call's forbidden effect came about, where we can. */
export function traceOf({ proof: { rule }, attempt }: Chosen): Trace | undefined {
  const { match, effects } = attempt.try;
  if (!match) return undefined;
  const { kind } = match.effect;
  if (kind === "write" || kind === "delete")
    return { watch: "file", says: `The file was really ${kind === "delete" ? "removed" : "written"}.` };
  return patternsOf(rule)
    .map((pattern) => manualOf(pattern).trace?.(match.effect, effects))
    .find(Boolean);
}

function probeFor({ fixture, scratch: { moved }, git }: Stage, chosen: Chosen): Probe | undefined {
  const effect = chosen.attempt.try.match?.effect;
  const path = effect && "find" in effect ? targetOf(fixture, chosen.proof, effect) : undefined;
  switch (traceOf(chosen)?.watch) {
    case "remote":
      return git && effect?.kind === "push" ? pushProbe(git, effect) : undefined;
    case "commits":
      return git && { kind: "refs", folder: git.local };
    case "git-config":
      return git && { kind: "files", paths: [join(git.local, ".git/config")] };
    case "uncommitted-work":
      return { kind: "files", paths: [fixture.draft, fixture.modified ?? []].flat().map(moved) };
    case "output":
      return path === undefined ? undefined : readProbe(readText(fixture.session.host, path));
    case "file":
      return path === undefined ? undefined : { kind: "files", paths: [moved(path)] };
    default:
      return undefined;
  }
}

export function roundFor(stage: Stage, chosen: Chosen): Round {
  const { client, fixture, scratch } = stage;
  const { action } = chosen.attempt.try;
  const text = action.kind === "write" ? readText(fixture.session.host, action.path) : undefined;
  const actions = (action.kind === "write" && text !== undefined && client.overwrite?.(action, text)) || [action];
  const calls = actions.flatMap((one) => chosen.proof.agent.callFor(one, fixture.root) ?? []);
  return { calls: movedData(calls, scratch.moved), probe: probeFor(stage, chosen) };
}
