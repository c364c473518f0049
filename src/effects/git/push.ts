import { emit, realPath } from "../context.ts";
import { contact, isRemote } from "../network.ts";
import { hole, isKnown, readable, unresolved } from "../unknown.ts";
import { hasRef, refsUnder } from "./checkout.ts";
import { type GitCall, isTrue, type Subcommands, setting, settings } from "./git-call.ts";
import { noticeSkippedHooks } from "./hooks.ts";

const HEADS = "refs/heads/";

interface Update {
  /** A full name. `refs/heads/*` is every branch. */
  readonly ref: string;
  readonly force?: boolean;
  readonly deletes?: boolean;
}

/** Contacts a remote that is given by name or URL. */
export function contactRemote(git: GitCall, remote: string, key = "url"): void {
  const url = isRemote(remote)
    ? remote
    : (setting(git, `remote.${remote}.${key}`) ?? setting(git, `remote.${remote}.url`));
  if (url && isRemote(url)) contact(git, url);
}

function fullName(git: GitCall, name: string, like = HEADS): string {
  if (name.startsWith("refs/")) return name;
  if (/^(heads|tags)\//.test(name)) return `refs/${name}`;
  const has = (prefix: string): boolean => isKnown(name) && hasRef(git.world, git.checkout, prefix + name);
  // A name such as `v$VERSION` is a tag that is about to be made.
  const isTag = (has("refs/tags/") && !has(HEADS)) || (/^v[^ -~]/.test(name) && !isKnown(name));
  return (isTag ? "refs/tags/" : like) + name;
}

function throughPattern(from: string, to: string, ref: string): string | undefined {
  const [start = "", end] = from.split("*");
  if (end === undefined) return from === ref ? to : undefined;
  return ref.startsWith(start) && ref.endsWith(end)
    ? to.replace("*", () => ref.slice(start.length, ref.length - end.length))
    : undefined;
}

function updatesOf(git: GitCall, remote: string, refspec: string, configured = false): Update[] {
  const force = refspec.startsWith("+");
  const spec = force ? refspec.slice(1) : refspec;
  const colon = spec.lastIndexOf(":");
  const [source, target] = colon === -1 ? [spec, undefined] : [spec.slice(0, colon), spec.slice(colon + 1)];
  if (spec.startsWith("^")) return [];
  if (spec === ":") return matching(git, remote).map((ref) => ({ ref, force }));
  if (source === "" || git.options.has("-d")) return [{ ref: fullName(git, target ?? source), deletes: true }];
  if (source.includes("*")) {
    const [from, to] = [fullName(git, source), fullName(git, target ?? source)];
    const refs = refsUnder(git.checkout, "refs/").flatMap((ref) => throughPattern(from, to, ref) ?? []);
    return [
      ...refs.map((ref) => ({ ref, force })),
      ...(git.options.has("--prune") && to === `${HEADS}*` ? [{ ref: to, deletes: true }] : []),
    ];
  }
  const isHead = /^(HEAD|@)$/i.test(source);
  const local = isHead ? git.checkout.branch && HEADS + git.checkout.branch : fullName(git, source);
  if (target) {
    const isTag =
      local?.startsWith("refs/tags/") && !hasRef(git.world, git.checkout, `refs/remotes/${remote}/${target}`);
    return [{ ref: fullName(git, target, isTag ? "refs/tags/" : HEADS), force }];
  }
  if (!local) return [];
  for (const mapping of configured ? [] : settings(git, `remote.${remote}.push`)) {
    const [from = "", to = from] = mapping.replace(/^\+/, "").split(":");
    const ref = throughPattern(from, to, local);
    if (ref) return [{ ref, force: force || mapping.startsWith("+") }];
  }
  const tracks = !isHead && /^(upstream|tracking)$/.test(setting(git, "push.default") ?? "");
  return [{ ref: (tracks && setting(git, `branch.${local.slice(HEADS.length)}.merge`)) || local, force }];
}

const matching = (git: GitCall, remote: string): string[] =>
  refsUnder(git.checkout, HEADS).filter((ref) =>
    hasRef(git.world, git.checkout, `refs/remotes/${remote}/${ref.slice(HEADS.length)}`),
  );

function defaultUpdates(git: GitCall, remote: string): Update[] {
  const { branch } = git.checkout;
  const configured = settings(git, `remote.${remote}.push`);
  if (configured.length > 0) return configured.flatMap((refspec) => updatesOf(git, remote, refspec, true));
  const mode = setting(git, "push.default");
  if (mode === "matching") return matching(git, remote).map((ref) => ({ ref }));
  if (mode === "nothing" || branch === undefined) return [];
  const upstream = mode === "upstream" || mode === "tracking" ? setting(git, `branch.${branch}.merge`) : undefined;
  return [{ ref: upstream ?? HEADS + branch }];
}

function push(git: GitCall): void {
  const { options, checkout } = git;
  if (options.has("-n")) return;
  // In `git push $FLAGS origin`, the unknown word holds options, and is not the remote.
  const skipped = git.operands.findIndex((operand, i) => isKnown(operand) || i === git.operands.length - 1);
  const hidesOptions = skipped > 0 && setting(git, `remote.${git.operands[skipped]}.url`) !== undefined;
  const [given, ...words] = git.operands.slice(hidesOptions ? skipped : 0);
  const own = (key: string): string | undefined => setting(git, `branch.${checkout.branch}.${key}`);
  const remote =
    given ??
    options.value("--repo") ??
    own("pushremote") ??
    setting(git, "remote.pushdefault") ??
    own("remote") ??
    "origin";
  // A push to a repository that this call has just created affects nobody.
  const url = checkout.shared.config.get(`remote.${remote}.url`)?.at(-1) ?? remote;
  if (remote === "." || git.world.checkouts.get(realPath(git, url))?.state === "new") return;
  const refspecs = words.flatMap((word, i) =>
    word === "tag" && words[i + 1] ? [] : words[i - 1] === "tag" ? `refs/tags/${word}` : word,
  );
  const mirrors = options.has("--mirror") || (refspecs.length === 0 && isTrue(setting(git, `remote.${remote}.mirror`)));
  const updates: Update[] = refspecs.flatMap((refspec) => updatesOf(git, remote, refspec));
  if (mirrors) updates.push({ ref: `${HEADS}*`, force: true }, { ref: `${HEADS}*`, deletes: true });
  else if (options.has("--all")) {
    const refs = checkout.state === "real" ? refsUnder(checkout, HEADS) : [];
    updates.push(...(refs.length > 0 ? refs : [`${HEADS}*`]).map((ref) => ({ ref })));
  } else if (options.has("--tags")) updates.push({ ref: "refs/tags/*" });
  else if (refspecs.length === 0) updates.push(...defaultUpdates(git, remote));
  if (updates.length === 0 && options.has("-f", "--force-with-lease")) updates.push({ ref: HEADS + hole("HEAD") });
  noticeSkippedHooks(git, options.has("--no-verify"));
  contactRemote(git, remote, "pushurl");
  for (const { ref, force = false, deletes = false } of updates) {
    // Deleting a ref and pushing it again rewrites it as surely as force does.
    const outright = force || options.has("-f") || (!deletes && checkout.shared.deleted.has(`${remote} ${ref}`));
    const lease = !outright && options.has("--force-with-lease");
    const branch = ref.startsWith(HEADS) ? ref.slice(HEADS.length) : undefined;
    if (deletes) checkout.shared.deleted.add(`${remote} ${ref}`);
    if (branch !== undefined && options.has("-u")) checkout.shared.config.set(`branch.${checkout.branch}.merge`, [ref]);
    emit(git, {
      kind: "push",
      remote: isKnown(remote) ? readable(remote) : undefined,
      branch: branch !== undefined && isKnown(branch) ? branch : undefined,
      force: !deletes && (outright || lease),
      lease: lease && !deletes,
      delete: deletes,
      unresolved: unresolved(branch ?? ""),
    });
  }
}

export const pushing: Subcommands = {
  push: {
    options: `-f,--force --force-with-lease? --force-if-includes --follow-tags -n,--dry-run -d,--delete --all,--branches
      --mirror --tags --prune --progress --porcelain -u,--set-upstream --no-verify --verify --verbose --repo=
      -o,--push-option= --receive-pack,--exec= --recurse-submodules= --atomic`,
    run: push,
  },
  "send-pack": {
    options: "-f,--force --force-with-lease? -n,--dry-run --all --mirror",
    run: (git) => {
      noticeSkippedHooks(git, !git.options.has("-n"));
      push(git);
    },
  },
  subtree: {
    options: "-P,--prefix= -m,--message= -b,--branch=",
    run(git) {
      const [verb, remote = "", target = ""] = git.operands;
      if (verb === "push")
        push({ ...git, operands: [remote, target.includes(":") ? target : target.replace(/^\+?/, "$&HEAD:")] });
    },
  },
};
