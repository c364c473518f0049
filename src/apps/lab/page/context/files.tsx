import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { SkippedFile } from "../../../../knowledge/agents/context.ts";
import { grouped, plural } from "../../../../syntax/formats/wording.ts";
import type { Arrival, Loaded, LoadedFile } from "../../model/loaded.ts";
import { Sentence, Switch } from "../parts.tsx";

export const ARRIVALS: Readonly<Record<Arrival, string>> = {
  start: "Loaded at the start",
  read: "Arrives with a read",
  gone: "Lost in compaction",
  listed: "Only its description",
};

const FIRST_ROWS = 6;

interface Props {
  show(path: string): string;
  /** Has a file read that brings this one. False if none would. */
  bring(path: string): boolean;
}

function File({ file, name }: { readonly file: LoadedFile; readonly name: string }): VNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary class="row">
        <code>{name}</code>
        <small>
          {file.why}
          {file.isWithheld && ", text withheld"}
          {file.cut && ", cut short"}
        </small>
        <span class="tokens">{grouped(file.tokens)}</span>
      </summary>
      {isOpen && (
        <pre>{file.isWithheld ? "This file may be private, so the page does not hold its text." : file.text}</pre>
      )}
    </details>
  );
}

function Skipped({ file: { path, why, reason }, show, bring }: Props & { readonly file: SkippedFile }): VNode {
  const [isUnreachable, setUnreachable] = useState(false);
  return (
    <p class="row">
      <code>{show(path)}</code>
      <small>
        <Sentence text={why} /> {isUnreachable && <strong role="status">No file here brings it.</strong>}
      </small>
      {reason === "waiting" && !isUnreachable && (
        <button
          type="button"
          class="link"
          aria-label={`Read one that brings ${show(path)}`}
          onClick={() => setUnreachable(!bring(path))}
        >
          Read one
        </button>
      )}
    </p>
  );
}

interface GroupProps {
  readonly kind: Arrival | "skipped";
  readonly title: string;
  readonly total: string;
  readonly rows: readonly VNode[];
}

function Group({ kind, title, total, rows }: GroupProps): VNode | null {
  const [showsAll, setShowsAll] = useState(false);
  const isLong = rows.length > FIRST_ROWS + 2;
  if (rows.length === 0) return null;
  return (
    <div class="group" data-arrival={kind}>
      <h4>
        {kind !== "skipped" && <i class={kind} />} {title} <span class="tokens">{total}</span>
      </h4>
      {isLong && !showsAll ? rows.slice(0, FIRST_ROWS) : rows}
      {isLong && (
        <button type="button" class="link" aria-expanded={showsAll} onClick={() => setShowsAll(!showsAll)}>
          {showsAll ? "Show fewer" : `Show all ${rows.length}`}
        </button>
      )}
    </div>
  );
}

export function LoadedFiles({ loaded, ...props }: Props & { readonly loaded: Loaded }): VNode {
  const { skipped, agent } = loaded;
  const [isInLoadOrder, setInLoadOrder] = useState(false);
  const files = isInLoadOrder ? loaded.files : loaded.files.toSorted((a, b) => b.tokens - a.tokens);
  const waitingFirst = skipped.toSorted((a, b) => Number(b.reason === "waiting") - Number(a.reason === "waiting"));
  return (
    <div class="card">
      {files.length === 0 && <p class="group soft">{agent.title} loads nothing from this repository.</p>}
      {files.length > 1 && (
        <p class="group">
          <Switch isOn={!isInLoadOrder} onToggle={() => setInLoadOrder(!isInLoadOrder)}>
            Sort by size
          </Switch>
        </p>
      )}
      {(Object.keys(ARRIVALS) as Arrival[]).map((arrival) => {
        const group = files.filter((file) => file.arrival === arrival);
        const total = plural(
          group.reduce((sum, { tokens }) => sum + tokens, 0),
          "token",
        );
        const rows = group.map((file) => <File key={file.path} file={file} name={props.show(file.path)} />);
        return <Group key={arrival} kind={arrival} title={ARRIVALS[arrival]} total={total} rows={rows} />;
      })}
      <Group
        kind="skipped"
        title="Not loaded"
        total={plural(skipped.length, "file")}
        rows={waitingFirst.map((file) => <Skipped key={file.path} file={file} {...props} />)}
      />
    </div>
  );
}
