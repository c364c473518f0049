import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { diffOf } from "../../../../analysis/install/edits.ts";
import { editsOf } from "../../../../analysis/install/plan.ts";
import type { FileEdit } from "../../../../host/file-edit.ts";
import { readText } from "../../../../host/host.ts";
import { isInside, join, shortPath } from "../../../../host/paths.ts";
import { GUARD_FOLDER } from "../../../../knowledge/policy/installed-files.ts";
import { MASK } from "../../../../syntax/formats/secret-hint.ts";
import { plural } from "../../../../syntax/formats/wording.ts";
import type { SoundDraft } from "../../model/draft.ts";
import type { World } from "../../snapshot/world.ts";
import { Sentence } from "../parts.tsx";
import { Saving } from "./saving.tsx";

interface Change {
  readonly name: string;
  readonly diff: string;
  /** Git's own folder takes no patch. */
  readonly isCommitted: boolean;
}

function changesOf({ host, snapshot }: World, { policy, plan, text }: SoundDraft): Change[] {
  const { root, commonDir, home } = snapshot;
  const saved: FileEdit[] = readText(host, policy.file) === text ? [] : [{ kind: "write", path: policy.file, text }];
  const isShown = ({ path }: FileEdit): boolean =>
    !isInside(join(policy.root, GUARD_FOLDER), path) && !(isInside(commonDir, path) && path.endsWith(".json"));
  return [...editsOf(plan).filter(isShown), ...saved].map((edit) => ({
    name: shortPath(edit.path, root, home),
    diff: diffOf(host, edit, root),
    isCommitted: !isInside(commonDir, edit.path),
  }));
}

function FileDiff({ name, diff }: Change): VNode {
  const lines = diff
    .slice(Math.max(0, diff.indexOf("\n@@")))
    .trim()
    .split("\n");
  const signed = (sign: string): number => lines.filter((line) => line.startsWith(sign)).length;
  const kinds: Readonly<Record<string, string>> = { "+": "added", "-": "removed", "@": "hunk" };
  return (
    <details open={/settings|hooks\.json/.test(name)}>
      <summary>
        <code>{name}</code>
        <small>
          {diff.includes("\nnew file") && "new, "}+{signed("+")} −{signed("-")}
        </small>
      </summary>
      <pre>
        {lines.map((line, index) => (
          <span key={index} class={kinds[line.charAt(0)]}>
            {line}
          </span>
        ))}
      </pre>
    </details>
  );
}

export function Changes({ world, synced }: { readonly world: World; readonly synced: SoundDraft }): VNode {
  const changes = useMemo(() => changesOf(world, synced), [synced]);
  const patch = (): string => changes.flatMap(({ diff, isCommitted }) => (isCommitted ? diff : [])).join("");
  const isMasked = changes.some(({ diff }) => diff.includes(MASK));
  const notices = synced.plan.notices.filter(({ file }) => !file?.includes(`/${GUARD_FOLDER}/`));
  return (
    <section class="changes">
      <h2>
        <b>3</b> Write them
      </h2>
      <p class="lead">
        Save the policy and run <code>cerrojo sync</code>. It makes these changes. Do not apply them by hand: they leave
        out the guard's program, without which the hook refuses every call.
      </p>
      {isMasked && (
        <p class="notice">
          <Sentence
            text={`The diff has \`${MASK}\` in place of a value, so it is only to be read. \`cerrojo sync\` keeps the value.`}
          />
        </p>
      )}
      <div class="card">
        <div class="bar-of-tools">
          <strong>
            {changes.length > 0 ? plural(changes.length, "file") : "The locks match the policy. Nothing to change."}
          </strong>
          {changes.length > 0 && !isMasked && (
            <Saving name="cerrojo.patch" what="the diff" text={async () => ({ answer: patch() })} />
          )}
        </div>
        {changes.map((change) => (
          <FileDiff key={change.name} {...change} />
        ))}
      </div>
      <ul class="notes">
        {notices.map(({ text, file }, index) => (
          <li key={index}>
            <Sentence text={file ? `\`${shortPath(file, world.snapshot.root)}\`: ${text}` : text} />
          </li>
        ))}
      </ul>
    </section>
  );
}
