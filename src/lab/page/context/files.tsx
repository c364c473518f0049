import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Arrival, Loaded, LoadedFile } from "../../model/loaded.ts";
import { Sentence } from "../parts.tsx";

export const ARRIVALS: Readonly<Record<Arrival, string>> = {
  start: "Loaded at the start",
  read: "Arrives with a read",
  gone: "Lost in compaction",
  listed: "Only its description",
};

const MAX_OPEN = 8;

function File({ file, name }: { readonly file: LoadedFile; readonly name: string }): VNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        <code>{name}</code>
        <small>
          {file.why}
          {file.cut && ", cut short"}
        </small>
        <span class="tokens">{file.tokens.toLocaleString("en")}</span>
      </summary>
      {isOpen && <pre>{file.text}</pre>}
    </details>
  );
}

export function LoadedFiles({ loaded, show }: { readonly loaded: Loaded; show(path: string): string }): VNode {
  const { files, skipped, agent } = loaded;
  return (
    <div class="card">
      {files.length === 0 && <p class="group soft">{agent.title} loads nothing from this repository.</p>}
      {Object.entries(ARRIVALS).map(([arrival, title]) => {
        const group = files.filter((file) => file.arrival === arrival);
        return (
          group.length > 0 && (
            <div key={arrival} class="group" data-arrival={arrival}>
              <h4>
                <i class={arrival} /> {title}
              </h4>
              {group.map((file) => (
                <File key={file.path} file={file} name={show(file.path)} />
              ))}
            </div>
          )
        );
      })}
      {skipped.length > 0 && (
        <details class="group skipped" open={skipped.length <= MAX_OPEN}>
          <summary>
            Not loaded <span class="count">{skipped.length}</span>
          </summary>
          {skipped.map(({ path, why }) => (
            <p key={path}>
              <code>{show(path)}</code>
              <small>
                <Sentence text={why} />
              </small>
            </p>
          ))}
        </details>
      )}
    </div>
  );
}
