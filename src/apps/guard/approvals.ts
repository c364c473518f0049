// Where an agent cannot put a question to a person, the guard refuses the call and gives it a code. A person approves
// that code in a terminal, and the same call then passes once.

import type { Action } from "../../effects/action.ts";
import type { Host } from "../../host/host.ts";
import { ifPossible, succeeds } from "../../host/if-possible.ts";
import { rmSync, writeFileSync } from "../../host/machine/fs.ts";
import { join } from "../../host/paths.ts";
import type { CallVerdict } from "../../knowledge/policy/judge-call.ts";
import { readState, stateFolder } from "../../knowledge/policy/local-state.ts";
import { digest } from "./conversation.ts";
import { appendToLog, type LoggedCall, quoted } from "./log.ts";
import { removeOlderThan, replaceFile } from "./private-files.ts";

const WAITING_MS = 24 * 3_600_000;
/** Several copies of the guard may judge one call, side by side. This is how long the others have after the first. */
const OTHER_COPIES_MS = 30_000;

/** A refused call. Its texts are masked. */
export interface ApprovalRequest {
  readonly version: 1;
  readonly code: string;
  readonly agent: string;
  readonly call: string;
  /** `id` covers the whole way to the effect, so an approval does not outlast an edit that makes a script do more. */
  readonly asks: readonly { readonly id: string; readonly rule: string; readonly what: string }[];
  /** When the approval ends, in milliseconds. Absent until a person gives it. */
  readonly until?: number;
}

const folderOf = (host: Host, root: string): string => join(stateFolder(host, root), "approvals");

function requestIn(host: Host, file: string): ApprovalRequest | undefined {
  const request = readState(host, file);
  return Array.isArray(request?.asks) ? (request as unknown as ApprovalRequest) : undefined;
}

const save = (file: string, request: ApprovalRequest): void => replaceFile(file, `${JSON.stringify(request)}\n`);

/** A model words the description of a call anew each time, so only what the call does counts. */
const identityOf = (actions: readonly Action[]): readonly Action[] => {
  const acts = actions.filter((action) => action.kind !== "tool" || /^mcp/i.test(action.name));
  return acts.length > 0 ? acts : actions;
};

/** Whether nothing but a person's approval stands in the call's way. */
const onlyAsks = ({ refusal, byPolicy }: CallVerdict): boolean =>
  [refusal, ...byPolicy.map((one) => one.refusal)].every((one) => !one || one.answer === "ask" || one.wouldAsk);

function asksOf({ refusal, byPolicy }: CallVerdict, { mask }: LoggedCall): ApprovalRequest["asks"] {
  const counted = byPolicy.flatMap((one) => (one.refusal ? one.matches.filter(({ excused }) => !excused) : []));
  const asks = [...new Set([refusal?.match ?? [], counted].flat())].map(({ rule, what, effect }) => ({
    id: digest(JSON.stringify([rule.id, what, effect.chain.map(({ text }) => text)])),
    ...{ rule: rule.id, what: quoted(what, mask) },
  }));
  return asks.length > 0 ? asks : [{ id: "repair", rule: "cerrojo/broken-policy", what: "repair the policy" }];
}

export interface Approval {
  /** A person has approved this call, so it is judged as if the agent could ask. */
  readonly isGiven: boolean;
  /** The answer to give in place of the verdict's. */
  answer(verdict: CallVerdict): CallVerdict["refusal"];
}

/** `copy` tells apart the copies of the guard that judge one call. Each can use an approval once. */
export function approvalOf(
  host: Host,
  root: string,
  call: LoggedCall,
  { cwd, actions, copy }: { readonly cwd: string; readonly actions: readonly Action[]; readonly copy: string },
): Approval {
  const folder = folderOf(host, root);
  const key = digest(JSON.stringify([call.agent, cwd, identityOf(actions)]));
  const file = join(folder, `${key}.json`);
  const request = requestIn(host, file);
  const until = request?.until ?? 0;
  const used = join(folder, `${key}.${copy}`);
  const isGiven = until > Date.now() && !host.stat(used);

  /** Uses the approval up. If two calls race, only one can create the file. */
  const take = (approved: ApprovalRequest): boolean =>
    succeeds(() => {
      writeFileSync(used, "", { flag: "wx" });
      save(file, { ...approved, until: Math.min(until, Date.now() + OTHER_COPIES_MS) });
    });

  function answer(verdict: CallVerdict): CallVerdict["refusal"] {
    const { refusal } = verdict;
    if (!refusal || !onlyAsks(verdict)) return refusal;
    const asks = asksOf(verdict, call);
    const isCovered = asks.every(({ id }) => request?.asks.some((approved) => approved.id === id));
    if (isGiven && request && isCovered && take(request)) {
      for (const { rule, what } of asks) appendToLog(host, root, call, { outcome: "excepted", rule, what, chain: [] });
      return undefined;
    }
    const code = digest(key + asks.map(({ id }) => id).join()).slice(0, 12);
    const line = ifPossible(() => {
      save(file, { version: 1, code, agent: call.agent, call: quoted(call.call, call.mask), asks });
      ifPossible(() => removeOlderThan(host, folder, WAITING_MS));
      return `Ask them to run this in a terminal in this project, and then repeat exactly this call:\ncerrojo allow --once ${code}`;
    });
    return { ...refusal, answer: "deny", reason: `${refusal.reason}\n${line ?? "Ask them to do it themselves."}` };
  }
  return { isGiven, answer };
}

/** Approves the waiting call that has this code or, without `until`, withdraws the approval. */
export function approve(host: Host, root: string, code: string, until?: number): ApprovalRequest | undefined {
  const folder = folderOf(host, root);
  const files = host.list(folder).map(({ name }) => join(folder, name));
  const file = files.find((one) => one.endsWith(".json") && requestIn(host, one)?.code === code);
  const request = file && requestIn(host, file);
  if (!request) return undefined;
  for (const used of files) if (used !== file && used.startsWith(file.replace(/json$/, ""))) rmSync(used);
  save(file, { ...request, until });
  return request;
}
