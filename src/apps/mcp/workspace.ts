import type { Inquiry } from "../../analysis/why/reason.ts";
import { openSources } from "../../analysis/why/sources.ts";
import { diskHost } from "../../host/machine/disk.ts";
import { agentNamed } from "../../knowledge/agents/all.ts";
import type { Session } from "../../knowledge/agents/session.ts";
import { Library } from "../../knowledge/notes/library.ts";
import { findStores } from "../../knowledge/notes/stores.ts";

export type Workspace = (agent?: string) => Inquiry;

/** Each request sees the files as they are now. Only the index of notes is kept, and brought up to date. */
export function openWorkspace({ cwd, managedDir }: Session, defaultAgent: string): Workspace {
  let kept: { readonly key: string; readonly library: Library } | undefined;
  return (agent = defaultAgent) => {
    const host = diskHost();
    const sources = openSources(host, cwd, (root, shared) => {
      const key = JSON.stringify([root, shared]);
      if (kept?.key === key) kept.library.refresh();
      else kept = { key, library: new Library(host, findStores(host, root, shared)) };
      return kept.library;
    });
    return { sources, agent: agentNamed(agent), session: { host, cwd: sources.root, managedDir } };
  };
}
