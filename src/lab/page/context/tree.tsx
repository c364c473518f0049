import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { type Host, isFolder } from "../../../host/host.ts";
import { basename, join } from "../../../host/paths.ts";

interface Props {
  readonly host: Host;
  readonly folder: string;
  readonly read: readonly string[];
  onToggle(path: string): void;
}

const PAGE = 200;

function Folder(props: Props): VNode {
  const { folder, read } = props;
  const [isOpen, setOpen] = useState(basename(folder) === "src" || read.some((path) => path.startsWith(`${folder}/`)));
  return (
    <>
      <button type="button" class="folder" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        {basename(folder)}
      </button>
      {isOpen && <FileTree {...props} />}
    </>
  );
}

/** Only the open folders are on the page, so its size does not follow the repository's. */
export function FileTree(props: Props): VNode {
  const { host, folder, read, onToggle } = props;
  const [most, setMost] = useState(PAGE);
  const entries = host
    .list(folder)
    .filter(({ name }) => name !== ".git")
    .map(({ name, kind }) => ({
      name,
      holdsMore: kind === "folder" || (kind === "link" && name !== "src" && isFolder(host, join(folder, name))),
    }))
    .sort((a, b) => Number(b.holdsMore) - Number(a.holdsMore));
  return (
    <ul>
      {entries.slice(0, most).map(({ name, holdsMore }) => {
        const path = join(folder, name);
        return (
          <li key={name}>
            {holdsMore ? (
              <Folder {...props} folder={path} />
            ) : (
              <button type="button" aria-pressed={read.includes(path)} onClick={() => onToggle(path)}>
                {name}
              </button>
            )}
          </li>
        );
      })}
      {entries.length === 0 && <li class="soft">Nothing in the snapshot</li>}
      {entries.length > most && (
        <li>
          <button type="button" onClick={() => setMost(most + PAGE * 5)}>
            {entries.length - most} more…
          </button>
        </li>
      )}
    </ul>
  );
}
