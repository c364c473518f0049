import type { FileEdit } from "../../host/file-edit.ts";
import { type Host, readText } from "../../host/host.ts";
import { basename, dirname } from "../../host/paths.ts";
import { plainText } from "../../host/text.ts";
import { UserError } from "../../host/user-error.ts";
import { parseLayer } from "../../knowledge/policy/layer.ts";
import { describeErrors, draftedPolicy, parsePolicy } from "../../knowledge/policy/load.ts";
import { type PinnedPolicy, parsePin, pinFileOf } from "../../knowledge/policy/pin.ts";
import type { Policy } from "../../knowledge/policy/policy.ts";
import { pathOfSource, type Source, sourceName, sourceOf } from "../../knowledge/policy/source.ts";
import { pinToToml } from "../../knowledge/policy/to-toml.ts";
import type { Place } from "../../syntax/formats/place.ts";
import { sha256Of } from "../../syntax/formats/sha256.ts";
import { listed } from "../../syntax/formats/wording.ts";
import { substanceOf } from "../compare/rules.ts";
import type { Notice } from "./plan.ts";

/** Links can make one folder into endlessly many. */
const MAX_PARENTS = 100;

export type Fetched = Omit<PinnedPolicy, "source">;

export interface Pinning {
  /** Gets a policy from npm or git, for the project in `folder`. It throws a `UserError` that says why it cannot. */
  readonly fetch?: (source: Exclude<Source, { kind: "path" }>, folder: string) => Fetched;
  /** Takes every parent as it is now. */
  readonly update?: boolean;
}

export interface PinPlan {
  readonly edits: readonly FileEdit[];
  readonly notices: readonly Notice[];
}

function readPath(host: Host, source: Source, folder: string): Fetched | undefined {
  const text = readText(host, pathOfSource(host, source, folder));
  return text === undefined ? undefined : { text, pinned: sha256Of(tidy(text)).slice(0, 12) };
}

/** The same text on every machine. */
const tidy = (text: string): string => plainText(text).replace(/\n?$/, "\n");

/** The text of all that a policy extends. What `compose` reports, such as a cycle, is left to it. */
function gather(text: string, file: string, get: (source: Source) => Fetched): PinnedPolicy[] {
  const found = new Map<string, PinnedPolicy>();
  function visit(own: string, from?: Source, blamed?: Place): void {
    const { layer } = parseLayer(own, (line) => ({ file, line }));
    layer?.written.extends?.forEach((typed, index) => {
      const source = sourceOf(typed, from);
      const name = source && sourceName(source);
      if (!source || !name || found.has(name) || name === basename(file)) return;
      const at = blamed ?? layer.at(["extends", index]);
      let fetched: Fetched;
      try {
        if (found.size === MAX_PARENTS) throw new UserError(`a policy may extend at most ${MAX_PARENTS} others.`);
        fetched = get(source);
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        throw new UserError(describeErrors([{ at, message: `${name} cannot be extended: ${error.message}` }]));
      }
      found.set(name, { source: name, pinned: fetched.pinned, text: tidy(fetched.text) });
      visit(tidy(fetched.text), source, at);
    });
  }
  visit(text);
  return [...found.values()];
}

function losesNothing(before: Policy, after: Policy): boolean {
  const kept = new Set(after.rules.map(substanceOf));
  const asksAsMuch = before.unknown === "pass" || after.unknown === "ask";
  return asksAsMuch && before.rules.every((rule) => kept.has(substanceOf(rule)));
}

/**
 * The edit that pins what the policy in `file` extends. A parent that is pinned stays so until `update`. One that a
 * path names costs no fetch, so its changes are taken at once, unless they drop or alter a rule: the neighbouring
 * checkout may be out of date. It throws where the result would not load.
 */
export function planPin(host: Host, file: string, { fetch, update }: Pinning): PinPlan {
  const [text, pinFile, folder] = [readText(host, file), pinFileOf(file), dirname(file)];
  const before = readText(host, pinFile);
  const old = parsePin(before, pinFile);
  const own = text === undefined ? undefined : parseLayer(text, (line) => ({ file, line })).layer;
  if (text === undefined || !own) return { edits: [], notices: [] };
  if (old.error && (old.isLater || !update) && own.written.extends?.length)
    throw new UserError(describeErrors([old.error]));

  const pinnedAs = (source: Source) => old.policies.find((one) => one.source === sourceName(source));
  function fresh(source: Source): Fetched {
    const fetched = source.kind === "path" ? readPath(host, source, folder) : fetch?.(source, folder);
    if (fetched) return fetched;
    throw new UserError(
      source.kind === "path" ? "there is no such file." : "it is not pinned yet. `cerrojo sync` pins it.",
    );
  }
  const kept = (source: Source): Fetched => pinnedAs(source) ?? fresh(source);
  const nearby = (source: Source): Fetched =>
    (source.kind === "path" && readPath(host, source, folder)) || kept(source);
  const loadedWith = (policies: readonly PinnedPolicy[]) => parsePolicy(text, file, () => pinToToml(policies));

  const newest = gather(text, file, update ? fresh : nearby);
  const { policy, errors } = loadedWith(newest);
  if (errors) throw new UserError(describeErrors(errors));
  const changed = newest.filter((one) =>
    old.policies.some(({ source, text }) => source === one.source && text !== one.text),
  );
  const asPinned = update || changed.length === 0 ? undefined : gather(text, file, kept);
  const current = asPinned && (draftedPolicy(host, file, text).policy ?? loadedWith(asPinned).policy);
  const holdsBack = asPinned && current && !losesNothing(current, policy);
  const policies = holdsBack ? asPinned : newest;
  const step = `${listed(changed.map(({ source }) => source))} now lacks or alters a rule that is pinned here, so the pin stays. \`cerrojo sync --update\` takes the change.`;
  const notices: Notice[] = holdsBack ? [{ level: "step", text: step }] : [];
  if (policies.length === 0)
    return { notices, edits: old.policies.length > 0 ? [{ kind: "delete", path: pinFile }] : [] };
  const after = pinToToml(policies);
  return {
    notices,
    edits: after === plainText(before ?? "") ? [] : [{ kind: "write", path: pinFile, text: after }],
  };
}
