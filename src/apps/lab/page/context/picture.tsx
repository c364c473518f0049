import type { VNode } from "preact";
import { basename, dirname } from "../../../../host/paths.ts";
import { plural } from "../../../../syntax/formats/wording.ts";
import type { Loaded } from "../../model/loaded.ts";
import type { Lab } from "../lab-state.ts";
import { ARRIVALS } from "./files.tsx";

interface Block {
  readonly name: string;
  readonly arrival: string;
  readonly size: number;
}

const MAX_BLOCKS_OF_A_KIND = 12;

/** Files that go by one name everywhere are told apart by their folder. */
const nameOf = (path: string, arrival: string): string =>
  arrival !== "start" && /^[A-Z]+\./.test(basename(path))
    ? `${basename(dirname(path))}/${basename(path)}`
    : basename(path);

/** Many files of one kind would be slivers, so the smaller ones share a block. Descriptions always do. */
function blocksOf({ files }: Loaded): Block[] {
  return Object.keys(ARRIVALS).flatMap((arrival) => {
    const all = files.filter((file) => file.arrival === arrival);
    const most = arrival === "listed" ? 0 : MAX_BLOCKS_OF_A_KIND;
    const largest = all.toSorted((a, b) => b.tokens - a.tokens).slice(0, all.length > most + 1 ? most : undefined);
    const rest = all.filter((file) => !largest.includes(file));
    const own = all
      .filter((file) => largest.includes(file))
      .map(({ path, tokens }) => ({
        name: nameOf(path, arrival),
        arrival,
        size: tokens,
      }));
    const name = plural(rest.length, arrival === "listed" ? "description" : "more file");
    return rest.length > 0 ? [...own, { name, arrival, size: rest.reduce((sum, { tokens }) => sum + tokens, 0) }] : own;
  });
}

const widthOf = ({ files }: Loaded): number => files.reduce((sum, { tokens }) => sum + tokens, 0);

interface Props {
  readonly lab: Lab;
  readonly all: readonly Loaded[];
  /** The chosen agent's bar is that of this subagent. */
  readonly subagent?: string;
}

/** A bar for each agent, all to one scale. */
export function Picture({ lab, all, subagent }: Props): VNode {
  const most = Math.max(1, ...all.map(widthOf));
  return (
    <div class="picture card">
      {all.map((loaded) => (
        <button
          key={loaded.agent.name}
          type="button"
          aria-pressed={loaded.agent === lab.choices.agent}
          onClick={() => lab.choose({ agent: loaded.agent })}
        >
          <strong>
            {loaded.agent.title}
            {subagent && loaded.agent === lab.choices.agent && `, subagent ${subagent}`}
          </strong>
          <span class="blocks" aria-hidden="true">
            {blocksOf(loaded).map(({ name, arrival, size }, index) => (
              <i
                key={index}
                class={arrival}
                style={{ width: `${(100 * size) / most}%` }}
                title={`${name}: ${plural(size, "token")}`}
              >
                {size / most > 0.045 && <span>{name.replace(/\.mdc?$/, "")}</span>}
              </i>
            ))}
          </span>
          <span class="tokens">{loaded.tokens > 0 ? plural(loaded.tokens, "token") : "nothing"}</span>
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
