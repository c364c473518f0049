import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { lazy, memoize } from "../../../../host/lazy.ts";
import { shortPath } from "../../../../host/paths.ts";
import { agents } from "../../../../knowledge/agents/all.ts";
import { plural } from "../../../../syntax/formats/wording.ts";
import { contextSession, fileThatBrings, loadedBy, toolsOf } from "../../model/loaded.ts";
import type { Lab } from "../lab-state.ts";
import { Select, Switch } from "../parts.tsx";
import { toggled } from "../toggled.ts";
import { LoadedFiles } from "./files.tsx";
import { Picture } from "./picture.tsx";
import { FileTree } from "./tree.tsx";

/** Enough to push a read out of those that compaction repeats. */
const FURTHER_READS = 5;

export function ContextView({ lab }: { readonly lab: Lab }): VNode {
  const { host, snapshot } = lab.world;
  const { cwd, root, home } = snapshot;
  const { agent } = lab.choices;
  const { reads: touch, setReads: setTouch, move } = lab;
  const main = contextSession(lab.world);
  // Only the chosen agent's bar follows these two, and only where we know what they do.
  const subagents = useMemo(() => agent.subagents?.names(main), [agent]);
  const subagent = subagents?.find((name) => name === lab.subagent);
  const afterCompaction = subagents !== undefined && lab.isCompacted === true;
  const session = useMemo(() => (subagent ? { ...main, subagent } : main), [subagent]);
  const all = useMemo(
    () =>
      agents.map((each) =>
        each === agent
          ? loadedBy(lab.world, each, session, { touch, afterCompaction })
          : loadedBy(lab.world, each, main, { touch }),
      ),
    [agent, session, touch, afterCompaction],
  );
  const loaded = all.find((each) => each.agent === agent);
  const listFiles = (): string[] => (host.repository(root)?.files() ?? []).map((file) => `${root}/${file}`);
  const files = useMemo(() => lazy(listFiles), [host]);
  const countBrought = (path: string): number => agent.context(session, { touch: [path] }).onDemand.length;
  const brings = useMemo(() => memoize(countBrought), [agent, session]);
  function bring(waiting: string): boolean {
    const file = fileThatBrings(agent, session, waiting, files());
    if (file) setTouch([...touch.filter((each) => each !== file), file]);
    return file !== undefined;
  }
  function readOn(): void {
    const others: string[] = [];
    for (const file of files()) {
      if (!touch.includes(file) && brings(file) === 0 && others.push(file) === FURTHER_READS) break;
    }
    setTouch([...touch, ...others]);
  }
  const has = (wanted: string): boolean => loaded?.files.some(({ arrival }) => arrival === wanted) === true;
  const show = (path: string): string => shortPath(path, cwd, home);
  return (
    <>
      <section>
        <h2>What each agent is told</h2>
        <p class="lead">
          Blocks are sized by estimated tokens. Choose an agent, then the files that it goes on to read.
        </p>
        <Picture lab={lab} all={all} subagent={subagent} />
      </section>
      <div class="columns">
        <section class="tree">
          <h3>Click a file to have it read</h3>
          <FileTree
            {...{ host, files, brings }}
            folder={root}
            read={touch}
            onToggle={(path) => setTouch(toggled(touch, path))}
          />
        </section>
        <section class="loaded">
          <h3>{subagent ? `The subagent ${subagent}` : agent.title}</h3>
          <div class="fields">
            {subagents && (
              <>
                <Select
                  label="Subagent"
                  value={subagent ?? ""}
                  options={[["", "none: the main session"], ...subagents.map((name) => [name, name] as const)]}
                  onChange={(name) => move({ subagent: name })}
                />
                <Switch isOn={afterCompaction} onToggle={() => move({ isCompacted: !afterCompaction })}>
                  Compact the conversation
                </Switch>
              </>
            )}
            {touch.length > 0 && (
              <button type="button" class="button" onClick={() => setTouch([])}>
                Forget {plural(touch.length, "read")}
              </button>
            )}
          </div>
          {subagent && (
            <ul class="tools" aria-label="Its tools">
              {toolsOf(agent, session).map(([tool, isOffered]) => (
                <li key={tool} class={isOffered ? undefined : "lacking"}>
                  {isOffered ? tool : `no ${tool}`}
                </li>
              ))}
            </ul>
          )}
          {afterCompaction && !has("gone") && (
            <p class="notice" role="status">
              Nothing goes. {!has("read") && "Only what arrives with a read can be lost."}
              {has("read") && (
                <>
                  The last five files are read again, with their rules.{" "}
                  <button type="button" class="link" onClick={readOn}>
                    Read five others first
                  </button>
                </>
              )}
            </p>
          )}
          {loaded && <LoadedFiles key={agent.name} loaded={loaded} show={show} bring={bring} />}
        </section>
      </div>
    </>
  );
}
