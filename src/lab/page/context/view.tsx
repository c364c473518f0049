import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { agents } from "../../../agents/all.ts";
import { basename, shortPath } from "../../../host/paths.ts";
import { type Loaded, loadedBy, subagentNames, toolsOf } from "../../model/loaded.ts";
import { toggled } from "../hooks.ts";
import type { Lab } from "../lab-state.ts";
import { counted, Select, Switch } from "../parts.tsx";
import { ARRIVALS, LoadedFiles } from "./files.tsx";
import { FileTree } from "./tree.tsx";

const widthOf = ({ files }: Loaded): number => files.reduce((sum, { tokens }) => sum + tokens, 0);

/** A bar for each agent, all to one scale, with a block for each file. */
function Picture({ lab, all }: { readonly lab: Lab; readonly all: readonly Loaded[] }): VNode {
  const most = Math.max(1, ...all.map(widthOf));
  return (
    <div class="picture card">
      {all.map(({ agent, files, tokens }) => (
        <button
          key={agent.name}
          type="button"
          aria-pressed={agent === lab.choices.agent}
          onClick={() => lab.choose({ agent, mode: undefined })}
        >
          <strong>{agent.title}</strong>
          <span class="blocks" aria-hidden="true">
            {files.map(({ path, arrival, tokens: size }, index) => (
              <i
                key={index}
                class={arrival}
                style={{ width: `${(100 * size) / most}%` }}
                title={`${basename(path)}: ${counted(size, "token")}`}
              >
                {size / most > 0.08 && <span>{basename(path)}</span>}
              </i>
            ))}
          </span>
          <span class="tokens">{tokens > 0 ? counted(tokens, "token") : "nothing"}</span>
        </button>
      ))}
      <ul class="legend">
        {Object.entries(ARRIVALS).map(([arrival, title]) => (
          <li key={arrival}>
            <i class={arrival} /> {title}
          </li>
        ))}
      </ul>
    </div>
  );
}

export function ContextView({ lab }: { readonly lab: Lab }): VNode {
  const { host, snapshot } = lab.world;
  const { cwd, root, home, managedDir } = snapshot;
  const { agent } = lab.choices;
  const [touch, setTouch] = useState<readonly string[]>([]);
  const [afterCompaction, setCompacted] = useState(false);
  const [subagent, setSubagent] = useState("");
  const main = useMemo(() => ({ host, cwd, managedDir }), [host]);
  const delegated = useMemo(() => (subagent ? { ...main, subagent } : main), [subagent]);
  const all = useMemo(
    () => agents.map((each) => loadedBy(each, each.name === "claude" ? delegated : main, { touch, afterCompaction })),
    [delegated, touch, afterCompaction],
  );
  const loaded = all.find((each) => each.agent === agent);
  const hasSubagents = agent.name === "claude";
  const show = (path: string): string => shortPath(path, cwd, home);
  return (
    <>
      <section>
        <h2>What each agent is told</h2>
        <p class="lead">
          Every block is a file, sized by its tokens, which are estimated. Choose an agent, and then the files that it
          goes on to read.
        </p>
        <Picture lab={lab} all={all} />
      </section>
      <div class="columns">
        <section class="tree">
          <h3>Click a file to have it read</h3>
          <div class="card">
            <FileTree host={host} folder={root} read={touch} onToggle={(path) => setTouch(toggled(touch, path))} />
          </div>
        </section>
        <section class="loaded">
          <h3>{hasSubagents && subagent ? `The subagent ${subagent}` : agent.title}</h3>
          <div class="fields">
            {hasSubagents && (
              <Select
                label="Subagent"
                value={subagent}
                options={[["", "none: the main session"], ...subagentNames(main).map((name) => [name, name] as const)]}
                onChange={setSubagent}
              />
            )}
            <Switch isOn={afterCompaction} onToggle={() => setCompacted(!afterCompaction)}>
              Compact the conversation
            </Switch>
            {touch.length > 0 && (
              <button type="button" class="button" onClick={() => setTouch([])}>
                Forget {counted(touch.length, "read")}
              </button>
            )}
          </div>
          {hasSubagents && subagent && (
            <ul class="tools" aria-label="Its tools">
              {toolsOf(agent, delegated).map(([tool, isOffered]) => (
                <li key={tool} class={isOffered ? undefined : "lacking"}>
                  {isOffered ? tool : `no ${tool}`}
                </li>
              ))}
            </ul>
          )}
          {afterCompaction && !loaded?.files.some(({ arrival }) => arrival === "gone") && (
            <p class="notice">
              Nothing goes.
              {hasSubagents &&
                " Compaction reads the last five files again, with their rules: read five others to push a rule out."}
            </p>
          )}
          {loaded && <LoadedFiles loaded={loaded} show={show} />}
        </section>
      </div>
    </>
  );
}
