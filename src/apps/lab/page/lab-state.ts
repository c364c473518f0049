import { useMemo, useState } from "preact/hooks";
import { agentsInUse } from "../../../analysis/install/sync.ts";
import { lazy } from "../../../host/lazy.ts";
import { agentNamed } from "../../../knowledge/agents/all.ts";
import { type Draft, firstDraft, type Synced, withPolicy } from "../model/draft.ts";
import type { Choices } from "../model/setup.ts";
import type { Checked } from "../snapshot/snapshot.ts";
import type { World } from "../snapshot/world.ts";
import { useChecked } from "./data.ts";

export type CallKind = "shell" | "read" | "write" | "fetch" | "tool";

export interface TypedCall {
  readonly kind: CallKind;
  readonly text: string;
}

export const FIRST_COMMAND = "git push origin main --force";

/** What the views share. The draft is worked out when a view first asks for it. */
export interface Lab {
  readonly world: World;
  readonly checked: Checked | null | undefined;
  readonly choices: Choices;
  choose(change: Partial<Choices>): void;
  readonly call: TypedCall;
  setCall(call: TypedCall): void;
  draft(): Draft;
  /** Undefined until the draft is edited. */
  readonly edited: string | undefined;
  edit(text: string | undefined): void;
  synced(): Synced;
}

export function useLab(world: World): Lab {
  const { host, snapshot } = world;
  const [choices, setChoices] = useState<Choices>(() => ({
    agent: agentNamed(snapshot.agent ?? agentsInUse(host, snapshot.cwd)[0]?.name ?? "claude"),
    ...{ locks: "now", drills: [], hooksPass: false },
  }));
  const [call, setCall] = useState<TypedCall>({ kind: "shell", text: FIRST_COMMAND });
  const [edited, edit] = useState<string | undefined>(undefined);
  const draft = useMemo(() => lazy(() => firstDraft(host, snapshot.cwd, snapshot.root)), [world]);
  const synced = useMemo(() => lazy(() => withPolicy(host, draft().file, edited ?? draft().text)), [edited]);
  const choose = (change: Partial<Choices>): void => setChoices((before) => ({ ...before, ...change }));
  return { world, checked: useChecked(), choices, choose, call, setCall, draft, edited, edit, synced };
}
