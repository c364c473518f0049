import type { VNode } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { type Host, isFolder } from "../../../../host/host.ts";
import { basename, join, relative } from "../../../../host/paths.ts";
import { grouped, plural } from "../../../../syntax/formats/wording.ts";

interface Props {
  readonly host: Host;
  readonly folder: string;
  readonly read: readonly string[];
  /** How many files arrive with this one. */
  brings(path: string): number;
  onToggle(path: string): void;
}

const PAGE = 200;
const MAX_FOUND = 50;

function File({ path, name, read, brings, onToggle }: Props & { readonly path: string; readonly name: string }): VNode {
  const count = brings(path);
  return (
    <button type="button" aria-pressed={read.includes(path)} onClick={() => onToggle(path)}>
      {name} {count > 0 && <small>+{plural(count, "rule")}</small>}
    </button>
  );
}

function Folder(props: Props): VNode {
  const { folder, read } = props;
  const holdsRead = read.some((path) => path.startsWith(`${folder}/`));
  const [isOpen, setOpen] = useState(basename(folder) === "src" || holdsRead);
  useEffect(() => setOpen((before) => before || holdsRead), [holdsRead]);
  return (
    <>
      <button type="button" class="folder" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        {basename(folder)}
      </button>
      {isOpen && <Entries {...props} />}
    </>
  );
}

/** Only the open folders are on the page, so its size does not follow the repository's. */
function Entries(props: Props): VNode {
  const { host, folder } = props;
  const [most, setMost] = useState(PAGE);
  const entries = host
    .list(folder)
    .filter(({ name }) => name !== ".git")
    .map(({ name, kind }) => ({
      name,
      holdsMore: kind === "folder" || (kind === "link" && isFolder(host, join(folder, name))),
    }))
    .sort((a, b) => Number(b.holdsMore) - Number(a.holdsMore));
  return (
    <ul>
      {entries.slice(0, most).map(({ name, holdsMore }) => (
        <li key={name}>
          {holdsMore ? (
            <Folder {...props} folder={join(folder, name)} />
          ) : (
            <File {...props} path={join(folder, name)} name={name} />
          )}
        </li>
      ))}
      {entries.length === 0 && <li class="soft">Nothing in the snapshot</li>}
      {entries.length > most && (
        <li>
          <button type="button" onClick={() => setMost(most + PAGE)}>
            {entries.length - most} more…
          </button>
        </li>
      )}
    </ul>
  );
}

export function FileTree({ files, ...props }: Props & { files(): readonly string[] }): VNode {
  const [typed, setTyped] = useState("");
  const found = useMemo(() => {
    const plain = (text: string): string => text.normalize().toLowerCase();
    const words = plain(typed).split(/\s+/).filter(Boolean);
    if (words.length === 0) return undefined;
    return files().filter((path) => words.every((word) => plain(path.slice(props.folder.length)).includes(word)));
  }, [typed]);
  return (
    <div class="card">
      <input
        type="search"
        aria-label="Find a file"
        placeholder="Find a file"
        value={typed}
        onInput={({ currentTarget }) => setTyped(currentTarget.value)}
      />
      {found ? (
        <ul>
          {found.slice(0, MAX_FOUND).map((path) => (
            <li key={path}>
              <File {...props} path={path} name={relative(props.folder, path)} />
            </li>
          ))}
          {found.length === 0 && <li class="soft">No file has that in its path.</li>}
          {found.length > MAX_FOUND && <li class="soft">And {grouped(found.length - MAX_FOUND)} more.</li>}
        </ul>
      ) : (
        <Entries {...props} />
      )}
    </div>
  );
}
