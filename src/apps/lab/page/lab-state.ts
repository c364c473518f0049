import { useMemo } from "preact/hooks";
import { agentsInUse } from "../../../analysis/install/sync.ts";
import { lazy } from "../../../host/lazy.ts";
import { agents, defaultAgent } from "../../../knowledge/agents/all.ts";
import { DEFAULT_AGENT } from "../../../knowledge/policy/known-agents.ts";
import { lineEnding } from "../../../syntax/formats/text-edit.ts";
import { type Draft, firstDraft, type Synced, withPolicy } from "../model/draft.ts";
import type { KeptDraft } from "../model/questions.ts";
import { type Choices, drillsNamed, type Locks } from "../model/setup.ts";
import type { TypedCall } from "../model/typed-call.ts";
import type { Checked } from "../snapshot/snapshot.ts";
import type { World } from "../snapshot/world.ts";
import { embeddedDraft, isServed, useChecked } from "./data.ts";
import { useKept } from "./kept.ts";
import { useReply } from "./server.ts";

export const FIRST_COMMAND = "git push origin main --force";
const MAX_UNDO = 30;
const KEEP_AFTER_MS = 200;

/** What a person has made. Every tab of the browser shows the same. */
interface Work extends KeptDraft {
  /** Earlier drafts, the latest last. */
  readonly earlier: readonly string[];
  /** A run of typing is undone at once. */
  readonly wasTyped?: boolean;
  readonly drills: readonly string[];
  readonly reads: readonly string[];
}

/** Where one tab stands. */
interface Position {
  readonly agent: string;
  readonly mode?: string;
  readonly locks: Locks;
  readonly hooksPass: boolean;
  readonly call: TypedCall;
  readonly subagent?: string;
  readonly isCompacted?: boolean;
  readonly review: {
    readonly days?: number;
    readonly byDraft?: boolean;
    readonly rule?: string;
    readonly from?: string;
  };
}

/** What the views share. The draft is worked out when a view first asks for it. */
export interface Lab extends Omit<Work, "drills">, Pick<Position, "call" | "subagent" | "isCompacted" | "review"> {
  readonly world: World;
  readonly checked: Checked | null | undefined;
  readonly choices: Choices;
  choose(change: Partial<Choices>): void;
  move(change: Partial<Pick<Position, "call" | "subagent" | "isCompacted" | "review">>): void;
  setReads(reads: readonly string[]): void;
  draft(): Draft;
  /** The draft as it now stands. */
  text(): string;
  edit(text: string, isTyped?: boolean): void;
  undo(): void;
  synced(): Synced;
}

/** The browser keeps all of the work, but only for this port. The server keeps the draft. */
function useWork(key: string): readonly [Work, (change: Partial<Work>) => void] {
  const [local, keep] = useKept<Work>("localStorage", key, () => ({ earlier: [], drills: [], reads: [], editedAt: 0 }));
  const served = useMemo(embeddedDraft, []);
  const { edited, base, editedAt } = local;
  const isUnsent = isServed() && editedAt > (served?.editedAt ?? 0);
  useReply("keep", isUnsent ? { edited, base, editedAt } : undefined, KEEP_AFTER_MS);
  const isBehind = served !== null && served.editedAt > editedAt;
  return [isBehind ? { ...local, edited: served.edited, base: served.base } : local, keep];
}

export function useLab(world: World): Lab {
  const { host, snapshot } = world;
  const key = `cerrojo-lab-1 ${snapshot.cwd}`;
  const [work, keep] = useWork(`${key} work`);
  const [position, move] = useKept<Position>("sessionStorage", `${key} ${snapshot.agent}`, () => ({
    agent: snapshot.agent ?? agentsInUse(host, snapshot.cwd)[0]?.name ?? DEFAULT_AGENT,
    ...{ locks: "now", hooksPass: false, call: { kind: "shell", text: FIRST_COMMAND }, review: {} },
  }));
  const { edited, earlier } = work;
  const { mode, locks, hooksPass } = position;
  const agent = agents.find(({ name }) => name === position.agent) ?? defaultAgent;
  const drills = useMemo(() => drillsNamed(work.drills), [work.drills.join()]);
  const choices = useMemo(() => ({ agent, mode, locks, hooksPass, drills }), [agent, mode, locks, hooksPass, drills]);
  const draft = useMemo(() => lazy(() => firstDraft(host, snapshot)), [world]);
  const text = (): string => edited ?? draft().text;
  const synced = useMemo(() => lazy(() => withPolicy(host, draft().file, text())), [edited]);

  function choose({ agent: chosen, drills: drilled, ...rest }: Partial<Choices>): void {
    move({ ...(chosen && chosen !== agent && { agent: chosen.name, mode: undefined, subagent: undefined }), ...rest });
    if (drilled) keep({ drills: drilled.map(({ id }) => id) });
  }
  function become(next: string, more: Partial<Work>): void {
    const saved = draft().text;
    keep({
      ...more,
      editedAt: Date.now(),
      edited: next === saved ? undefined : next,
      base: edited === undefined ? saved : work.base,
    });
  }
  function edit(next: string, wasTyped = false): void {
    const steps = wasTyped && work.wasTyped ? earlier : [...earlier, text()].slice(-MAX_UNDO);
    // A text box turns every line ending into a line feed.
    become(next.replace(/\r?\n/g, lineEnding(draft().text)), { earlier: steps, wasTyped });
  }
  return {
    ...{ ...work, ...position, world, choices, choose, move, draft, text, edit, synced },
    checked: useChecked(),
    setReads: (reads) => keep({ reads }),
    undo: () => become(earlier.at(-1) ?? text(), { earlier: earlier.slice(0, -1), wasTyped: false }),
  };
}
