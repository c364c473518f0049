// Runs the real clients on the cases of one file, and says where they no longer do what the file holds.
import { createHash } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { inParallel } from "./cases.mjs";
import { observe as claudeContext } from "./observe-claude-context.mjs";
import { observe as claudeDecisions } from "./observe-claude-decision.mjs";
import { observe as claudeGenerated } from "./observe-claude-generated.mjs";
import { observe as claudeInline } from "./observe-claude-inline.mjs";
import { observe as otherContext } from "./observe-other-context.mjs";
import { observe as otherDecisions } from "./observe-other-decision.mjs";

const CALLS_IN_A_SESSION = 40;

/** A generated configuration has an `expect` in each of its calls. */
const expectationOf = (c) => c.calls?.map((call) => call.expect) ?? c.expect;

/** Puts what was seen into the case. With a `version`, what it replaces is kept as that version's. */
export function store({ case: c, seen }, version) {
  for (const [holder, now] of c.calls?.map((call, index) => [call, seen[index]]) ?? [[c, seen]]) {
    if (isDeepStrictEqual(holder.expect, now)) continue;
    if (version && holder.expect) holder.earlier = { ...holder.earlier, [version]: holder.expect };
    holder.expect = now;
  }
}

/** The `expect` of each case of a session. */
async function observe(session) {
  const [first] = session;
  if (first.calls) return [await claudeGenerated(first)];
  if (first.inline) return [await claudeInline(first)];
  if (first.call) return (first.agent === "claude" ? claudeDecisions : otherDecisions)(session);
  return [await (first.agent === "claude" ? claudeContext : otherContext)(first)];
}

/** A client is slow to start, so recorded cases that differ only in their call share a session. */
function sessionsOf(cases) {
  const bySetup = new Map();
  for (const c of cases) {
    const setup = c.call && c.expect ? JSON.stringify({ ...c, id: 0, about: 0, call: 0, expect: 0, earlier: 0 }) : c.id;
    const sessions = bySetup.get(setup) ?? [[]];
    if (sessions.at(-1).length === CALLS_IN_A_SESSION) sessions.push([]);
    sessions.at(-1).push(c);
    bySetup.set(setup, sessions);
  }
  return [...bySetup.values()].flat();
}

function drawn(sessions, share, seed) {
  const rank = ([{ id }]) => createHash("sha256").update(`${seed} ${id}`).digest("hex");
  return sessions.toSorted((a, b) => rank(a).localeCompare(rank(b))).slice(0, Math.ceil(sessions.length * share));
}

/**
 * Prints each difference, and returns the cases that were `run`, those that `changed`, with what was `seen`, and those
 * that `failed` to give a result. `share` is the part of the sessions to run, drawn by `seed`.
 */
export async function record(cases, { share = 1, seed = "1" } = {}) {
  const sessions = drawn(sessionsOf(cases), share, seed);
  const [changed, failed] = [[], []];
  const attempt = (session) => observe(session).catch((error) => session.map(() => error));
  await inParallel(sessions, 2, async (session) => {
    const together = await attempt(session);
    for (const [index, c] of session.entries()) {
      if (isDeepStrictEqual(together[index], expectationOf(c))) continue;
      // An earlier call may have changed the files, so a difference counts only in a session of its own.
      const [seen] = session.length > 1 ? await attempt([c]) : together;
      if (seen instanceof Error) {
        failed.push(c);
        console.log(`${c.id}: no result: ${seen.message.slice(0, 300)}`);
      } else if (!isDeepStrictEqual(seen, expectationOf(c))) {
        changed.push({ case: c, seen });
        console.log(`${c.id}: recorded ${JSON.stringify(expectationOf(c))}, now ${JSON.stringify(seen)}`);
      }
    }
  });
  return { run: sessions.flat(), changed, failed };
}
