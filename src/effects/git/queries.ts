import { ignoredAmong, records, trackedFiles } from "../../host/git-facts.ts";
import { readText } from "../../host/host.ts";
import { join, relative, resolve } from "../../host/paths.ts";
import { reveal } from "../context.ts";
import { kindOf, read, readAll, write } from "../files.ts";
import {
  type Flow,
  flow,
  fromLines,
  joined,
  narrowed,
  type Origin,
  originsOf,
  type Result,
  unknownFlow,
} from "../flow.ts";
import { GREP_OPTIONS, matchedLines } from "../programs/search.ts";
import { hole, isKnown } from "../unknown.ts";
import { answer } from "./branches.ts";
import { refsUnder, switchTo } from "./checkout.ts";
import { EVERYTHING, fromRoot, type GitCall, type Pathspec, pathspec, type Subcommands, setting } from "./git-call.ts";
import { hooksFolder } from "./hooks.ts";
import { deferredWorkTree, type UncommittedFile } from "./work-tree.ts";

const NO_CONTENT = [
  "--name-only",
  "--name-status",
  "--stat",
  "--numstat",
  "--shortstat",
  "--summary",
  "--quiet",
  "-s",
  "--no-patch",
  "--check",
  "--raw",
];

const covering = (git: GitCall, kind: "git-names" | "git-content" | "git-diff", spec: Pathspec): Origin => ({
  kind,
  covers: (path) => spec(fromRoot(git, path)),
});

function names(git: GitCall, list: () => readonly string[] | undefined, origins: Origin[] = []): Flow {
  return flow(() => {
    const listed = git.checkout.state === "real" ? list() : undefined;
    return listed ? fromLines(listed, git.options.has("-z") ? "\0" : "\n") : hole(`git ${git.name}`);
  }, origins);
}

function pending(
  git: GitCall,
  spec: Pathspec,
  keeps: (file: UncommittedFile, ignored: () => boolean) => unknown,
  withIgnored = false,
): () => string[] {
  const now = deferredWorkTree(git, git.checkout, withIgnored ? "ignored" : "untracked");
  return () => {
    const tree = now();
    return tree.matching(spec).flatMap(([path, file]) => (keeps(file, () => tree.isIgnored(path, file)) ? [path] : []));
  };
}

function defaultBranch({ world, checkout }: GitCall, ref: string): string | undefined {
  const remote = ref.match(/^(?:refs\/remotes\/)?([\w.-]+)\/HEAD$/)?.[1];
  const file = remote && readText(world.host, join(checkout.repository.commonDir, "refs/remotes", remote, "HEAD"));
  return file?.match(/^ref: (.+)/)?.[1];
}

function resolveName(git: GitCall, name: string, short: boolean): Result {
  const { branch } = git.checkout;
  const upstream = (): string | undefined =>
    setting(git, `branch.${branch}.merge`)?.replace(
      "refs/heads",
      `refs/remotes/${setting(git, `branch.${branch}.remote`)}`,
    );
  const full = /^(HEAD|@)$/.test(name)
    ? branch
      ? `refs/heads/${branch}`
      : "HEAD"
    : /@\{u(pstream)?\}$/.test(name)
      ? upstream()
      : defaultBranch(git, name);
  return answer(full === undefined ? hole(name) : short ? full.replace(/^refs\/\w+\//, "") : full);
}

function revParse(git: GitCall): Result {
  const { options, operands, checkout } = git;
  const { root, gitDir, commonDir } = checkout.repository;
  const inside = options.value("--git-path");
  if (checkout.state === "unknown") return unknownFlow("git rev-parse");
  if (options.has("--show-toplevel")) return answer(root);
  if (options.has("--show-cdup")) return answer(relative(git.shell.cwd, root));
  if (options.has("--git-dir", "--absolute-git-dir", "--git-common-dir"))
    return answer(options.has("--git-common-dir") ? commonDir : gitDir);
  if (inside !== undefined)
    return answer(/^hooks(\/|$)/.test(inside) ? hooksFolder(git, checkout) + inside.slice(5) : join(gitDir, inside));
  if (options.has("--abbrev-ref", "--symbolic-full-name"))
    return resolveName(git, operands[0] ?? "", options.has("--abbrev-ref"));
  return unknownFlow("git rev-parse");
}

/** What `REV:path` shows. */
function blobs(git: GitCall): Flow[] {
  return git.operands.flatMap((operand) => {
    const name = operand.match(/^(?:[^:]*:(?:\d:)?)(.+)$/)?.[1];
    if (name === undefined) return [];
    const path = resolve(/^\.\.?\//.test(name) ? git.shell.cwd : git.checkout.repository.root, name);
    return unknownFlow(operand, [
      ...read(git, path).origins,
      { kind: "git-content", covers: (other) => other === path },
    ]);
  });
}

const pathsOf = ({ options, operands, ...git }: GitCall): string[] =>
  options.dashes === undefined ? operands.filter((operand) => kindOf(git, operand)) : operands.slice(options.dashes);

/** Content is shown only of the files that git knows. */
function shownIfTracked(git: GitCall, paths: readonly string[]): Origin[] {
  const { repository } = git.checkout;
  const staged = pending(git, EVERYTHING, (file) => file.staged);
  const isTracked = (path: string): boolean => {
    const name = relative(repository.root, path);
    return (
      (trackedFiles(repository)?.has(name) ?? true) ||
      staged().includes(name) ||
      Boolean(repository.git(["rev-list", "-1", "--all", "--", name]))
    );
  };
  return narrowed(originsOf(paths.map((path) => read(git, path))), isTracked);
}

function diff(git: GitCall): Result | undefined {
  const { options, operands } = git;
  const paths = pathsOf(git);
  const spec = pathspec(git, paths);
  const revisions = operands.filter((operand) => !paths.includes(operand));
  const cached = options.has("--cached", "--staged");
  const isOfWork = revisions.length === 0 || (revisions.length === 1 && revisions[0] === "HEAD");
  if (options.has("--name-only")) {
    const ofWork = pending(
      git,
      spec,
      (file) => !file.untracked && (cached ? file.staged : file.unstaged || (revisions.length > 0 && file.staged)),
    );
    const isPlain = revisions.every(isKnown);
    const asked = (): string[] | undefined =>
      isPlain
        ? records(git.checkout.repository.git(["diff", "--name-only", "-z", ...revisions, "--"]))?.filter(spec)
        : undefined;
    return names(git, isOfWork ? ofWork : asked, [covering(git, "git-names", spec)]);
  }
  if (options.has(...NO_CONTENT)) return unknownFlow("git diff");
  const isOutside = options.has("--no-index") || (operands.length === 2 && operands.includes("/dev/null"));
  if (isOutside) return unknownFlow("git diff", readAll(git, operands, { recursive: true }).origins);
  const justAdded = cached && git.world.history.some((change) => "forces" in change && change.forces);
  const added = justAdded
    ? pending(git, spec, (file) => file.staged)().map((name) => join(git.checkout.repository.root, name))
    : [];
  const origins = [
    ...shownIfTracked(git, [...paths, ...added]),
    ...(isOfWork && !options.has("-R") ? [covering(git, "git-diff", spec)] : []),
  ];
  const patch = unknownFlow(
    "git diff",
    options.has("-R") && isOfWork ? [...origins, covering(git, "git-content", spec)] : origins,
  );
  const output = options.value("--output");
  if (output === undefined) return patch;
  write(git, output, patch);
  return undefined;
}

function listFiles(git: GitCall): Result {
  const { options, operands, checkout } = git;
  const spec = pathspec(git, operands.length > 0 ? operands : ["."]);
  const others = options.has("-o");
  const wanted = (file: UncommittedFile, ignored: () => boolean): unknown =>
    file.untracked
      ? others && (options.has("-i") ? ignored() : !options.has("--exclude-standard") || !ignored())
      : options.has("-m") && file.unstaged;
  const changed = pending(git, spec, wanted, others && (options.has("-i") || !options.has("--exclude-standard")));
  const isAll = options.has("-c") || !options.has("-o", "-m", "-d", "-u");
  const list = (): string[] => [
    ...(isAll ? [...(trackedFiles(checkout.repository) ?? [])].filter(spec) : []),
    ...(others || options.has("-m") ? changed() : []),
  ];
  const here = (): string[] => list().map((path) => relative(git.shell.cwd, join(checkout.repository.root, path)));
  return names(git, here, [covering(git, "git-names", spec)]);
}

function grep(git: GitCall): Result {
  const { options, checkout } = git;
  const { repository } = checkout;
  const rest = git.operands.slice(options.has("-e", "-f") ? 0 : 1);
  const paths = rest.filter((operand) => kindOf(git, operand) || /^:|\*/.test(operand));
  const spec = pathspec(git, paths);
  const isSearched = (path: string): boolean => {
    const name = relative(repository.root, path);
    if (!spec(name)) return false;
    if (options.has("--no-exclude-standard") || (options.has("--no-index") && !options.has("--exclude-standard")))
      return true;
    return options.has("--untracked", "--no-index")
      ? !ignoredAmong(repository, [name])?.has(name)
      : (trackedFiles(repository)?.has(name) ?? true);
  };
  return matchedLines(git, ["."], { recursive: true, keeps: isSearched });
}

const showing: Subcommands[string] = {
  options: "-n= -L= -S= -G= --grep= --author= --format? --pretty? -p,-u,--patch",
  run(git) {
    const isPatch = git.name === "log" ? git.options.has("-p") : !git.options.has(...NO_CONTENT, "-t", "-e");
    return isPatch
      ? unknownFlow(`git ${git.name}`, joined([...blobs(git), flow("", shownIfTracked(git, pathsOf(git)))]).origins)
      : unknownFlow("git log");
  },
};

const blaming: Subcommands[string] = {
  options: "-L= --contents=",
  run(git) {
    const given = git.options.values("--contents").flatMap((file) => read(git, file).origins);
    return unknownFlow("git blame", [...given, ...shownIfTracked(git, pathsOf(git))]);
  },
};

export const querying: Subcommands = {
  "rev-parse": { options: "--git-path= --abbrev-ref? --short?", run: revParse },
  "symbolic-ref": {
    options: "-m=",
    run(git) {
      const [name = "", target] = git.operands;
      if (name === "HEAD" && target !== undefined) return switchTo(git.checkout, target.replace("refs/heads/", ""));
      return resolveName(git, name, git.options.has("--short"));
    },
  },
  diff: { options: "-U? -S= -G= --output= --diff-filter=", run: diff },
  "ls-files": {
    options: "-o,--others -i,--ignored -m,--modified -c,--cached -d,--deleted -u,--unmerged -x,--exclude=",
    run: listFiles,
  },
  grep: { options: GREP_OPTIONS, run: grep },
  "hash-object": {
    run(git) {
      if (git.options.has("-w")) reveal(git, readAll(git, git.operands));
      return unknownFlow("an object");
    },
  },
  show: showing,
  log: showing,
  "cat-file": showing,
  blame: blaming,
  annotate: blaming,
  status: {
    options: "-s,--short,--porcelain? -u?",
    run(git) {
      const spec = pathspec(git, git.operands);
      const now = deferredWorkTree(git, git.checkout);
      const code = ({ untracked, staged, unstaged }: UncommittedFile): string =>
        untracked ? "??" : (staged ? "M" : " ") + (unstaged ? "M" : " ");
      const lines = (): string[] => {
        const tree = now();
        return tree
          .matching(spec)
          .flatMap(([path, file]) => (tree.isIgnored(path, file) ? [] : `${code(file)} ${path}`));
      };
      return git.options.has("-s") ? names(git, lines, [covering(git, "git-names", spec)]) : unknownFlow("git status");
    },
  },
  "for-each-ref": {
    options: "--format= --sort= --count=",
    run(git) {
      const isPlain = git.options.given.length === 1 && git.options.value("--format") === "%(refname:short)";
      const refs = (): string[] =>
        refsUnder(git.checkout, git.operands[0] ?? "refs/").map((ref) => ref.replace(/^refs\/\w+\//, ""));
      return names(git, isPlain ? refs : () => undefined);
    },
  },
  archive: {
    options: "-o,--output= --format= --prefix= --add-file=",
    run(git) {
      const added = git.options.values("--add-file").flatMap((file) => read(git, file).origins);
      const archive = unknownFlow("an archive", [
        ...added,
        covering(git, "git-content", pathspec(git, git.operands.slice(1))),
      ]);
      const output = git.options.value("-o");
      return output === undefined ? archive : write(git, output, archive);
    },
  },
};
