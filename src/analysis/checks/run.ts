import { isShallow } from "../../host/git-facts.ts";
import { AnswerPending } from "../../host/host.ts";
import { memoize } from "../../host/lazy.ts";
import { isInside, join } from "../../host/paths.ts";
import { messageOf } from "../../host/user-error.ts";
import { TEAM_FILE_NAMES } from "../../knowledge/agents/all.ts";
import { maskSecrets } from "../../syntax/formats/secrets.ts";
import { readMarkdown } from "../../syntax/markdown/markdown.ts";
import { sentencesOf } from "../../syntax/markdown/sentences.ts";
import { unreadAgents } from "./agents/unread-agents.ts";
import { checks as allChecks } from "./all.ts";
import type { Check, Claim, Finding, Severity } from "./check.ts";
import { agentsConcerned } from "./for-agent.ts";
import { inGroups } from "./groups.ts";
import { ignoresOf } from "./ignores.ts";
import { policyOf } from "./policy/project-policy.ts";
import type { Project } from "./project.ts";
import { staleChecks } from "./stale/index.ts";
import { directivesOf } from "./standing-files.ts";

export interface CheckFailure {
  readonly code: string;
  readonly message: string;
}

export interface CheckRun {
  /** One for each place, the most severe first. */
  readonly findings: readonly Finding[];
  /** How many more the project has chosen to ignore. */
  readonly ignored: number;
  /** Checks that crashed. What they found until then is kept. */
  readonly failures: readonly CheckFailure[];
  /** What could not be known, as sentences. */
  readonly limits: readonly string[];
  /** A sentence on the agents whose files are here and are not read. */
  readonly unread?: string;
}

const SEVERITIES: readonly Severity[] = ["error", "warning", "info"];

function limitsOf({ host, repository, root }: Project): string[] {
  if (!repository) return ["This is not a git repository, so nothing is known of its history or of ignored files."];
  if (!repository.files()) return ["Git gave no answer here, so nothing is known of history or of ignored files."];
  // The git folder of a worktree or a subfolder lies outside what the project's host shows.
  const shallow = isInside(root, repository.commonDir)
    ? isShallow(host, repository)
    : repository.git(["rev-parse", "--is-shallow-repository"])?.trim() === "true";
  return shallow ? ["This is a shallow clone, so files that were deleted or renamed earlier are not known."] : [];
}

const compare = (a: string, b: string): number => Number(a > b) - Number(a < b);

const mostSevereFirst = (a: Finding, b: Finding): number =>
  SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) ||
  compare(a.at.file, b.at.file) ||
  a.at.line - b.at.line;

const masked = (claim: Claim): Claim => ({
  ...claim,
  message: maskSecrets(claim.message),
  fix: maskSecrets(claim.fix),
});

interface Outcome {
  readonly claims: readonly Claim[];
  readonly failure?: CheckFailure;
}

const outcomesIn = memoize((project: Project) =>
  memoize((check: Check): Outcome => {
    const claims: Claim[] = [];
    if (check.machine && !project.machine) return { claims };
    try {
      for (const claim of check.find(project)) claims.push(masked(claim));
      return { claims };
    } catch (error) {
      if (error instanceof AnswerPending) throw error;
      return { claims, failure: { code: check.code, message: maskSecrets(messageOf(error)) } };
    }
  }),
);

/** Work that the checks will need, and that an app can do before git has listed the files. */
export function stepsWithoutFileList({ host, root }: Project): (() => unknown)[] {
  const pages = TEAM_FILE_NAMES.flatMap((name) => {
    const path = host.realPath(join(root, name));
    const markdown = path && readMarkdown(host, path);
    return markdown ? { path, markdown } : [];
  });
  return [
    ...pages.flatMap(({ markdown }) => [() => markdown.links, () => sentencesOf(markdown)]),
    ...pages.map((page) => () => directivesOf(page)),
  ];
}

/** The work of `runChecks`, one check at a time, for an app to do ahead. Those that keep git busy come first. */
export const stepsOfChecks = (project: Project): (() => unknown)[] =>
  Array.from(new Set([...staleChecks, ...allChecks]), (check) => () => outcomesIn(project)(check));

export function runChecks(project: Project, checks: readonly Check[] = allChecks): CheckRun {
  const isIgnored = ignoresOf(project, policyOf(project)?.policy);
  const isAskedFor = (file: string): boolean => isInside(project.folder, file) || !isInside(project.root, file);
  const { onlyAgent } = project;
  const findings = new Map<string, Omit<Finding, "group"> & { readonly keys: readonly string[] }>();
  const failures: CheckFailure[] = [];
  let ignored = 0;
  for (const check of checks) {
    const { claims, failure } = outcomesIn(project)(check);
    if (failure) failures.push(failure);
    for (const { also = [], cause, change, ...claim } of claims) {
      const { code } = check;
      const severity = claim.severity ?? check.severity;
      const agentsAt = (file: string) => agentsConcerned(project, check, claim, file);
      const places = [claim.at, ...also].filter(
        ({ file }) => isAskedFor(file) && (!onlyAgent || agentsAt(file).includes(onlyAgent)),
      );
      const kept = places.filter((at) => !isIgnored(code, at));
      ignored += places.length - kept.length;
      // One edit may fix what several checks found, such as the paths, links and names that one commit left behind.
      const causes = [cause ?? claim.message, change ? `${claim.at.file}:${claim.at.line}` : []].flat(2);
      const keys = causes.map((one) => [severity === "info", one, change ?? `${code} ${claim.fix}`].join("\0"));
      // A repair may touch every place of its claim, and nothing outside the checked folder is changed.
      const mayRepair =
        kept.length === also.length + 1 && claim.repairs?.every(({ file }) => isInside(project.folder, file));
      const repairs = mayRepair ? claim.repairs : undefined;
      for (const at of kept) {
        const key = [code, at.file, at.line, claim.message].join("\0");
        if (!findings.has(key))
          findings.set(key, { ...claim, at, code, severity, keys, repairs, agents: agentsAt(at.file) });
      }
    }
  }
  return {
    findings: inGroups([...findings.values()])
      .map(([{ keys: _, ...finding }, group]) => ({ ...finding, group }))
      .sort(mostSevereFirst),
    ignored,
    failures,
    limits: limitsOf(project),
    unread: unreadAgents(project),
  };
}
