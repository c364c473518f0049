import { type Command, InvalidArgumentError } from "commander";
import type { Review } from "../../../analysis/review/result.ts";
import type { Host } from "../../../host/host.ts";
import { diskHost } from "../../../host/machine/disk.ts";
import { dirname, isInside, join, resolve } from "../../../host/paths.ts";
import { UserError } from "../../../host/user-error.ts";
import { describeErrors, policyFiles, readPolicy } from "../../../knowledge/policy/load.ts";
import { POLICY_FILE, type Policy } from "../../../knowledge/policy/policy.ts";
import { namesToTry } from "../../../syntax/formats/nearest.ts";
import { withProgressBar } from "../../report/review/progress-bar.ts";
import { reviewReport } from "../../report/review/text.ts";
import { print, printJson } from "../../report/terminal.ts";
import { reviewProject } from "../../review/review-project.ts";
import { clientsWithTranscripts } from "../../review/transcripts.ts";
import { existingFolder } from "../session-options.ts";

interface Options {
  readonly since?: number;
  readonly agent?: string;
  readonly policy?: string;
  readonly all?: boolean;
  readonly json?: boolean;
}

const HOURS: Readonly<Record<string, number>> = { h: 1, d: 24, w: 168 };

function startOfPeriod(typed: string): number {
  const [, amount, unit = ""] = /^(\d{1,4}) ?([hdw])(?:ours?|ays?|eeks?)?$/.exec(typed.trim().toLowerCase()) ?? [];
  if (amount) return Date.now() - Number(amount) * (HOURS[unit] ?? 0) * 3_600_000;
  // A bare date would be read as midnight in UTC, and not here.
  const time = /^\d{4}-\d\d-\d\d/.test(typed) ? Date.parse(typed.length === 10 ? `${typed}T00:00` : typed) : Number.NaN;
  if (Number.isNaN(time))
    throw new InvalidArgumentError("Give a time such as 12h, 7d or 4w, or a date such as 2026-03-01.");
  return time;
}

function knownClient(typed: string): string {
  const [name, known] = [typed.trim().toLowerCase(), clientsWithTranscripts()];
  if (known.includes(name)) return name;
  throw new UserError(`cerrojo reads no transcripts of "${typed.trim()}". ${namesToTry(name, known)}`);
}

/** Wherever a draft is kept, its paths start at the project. */
function draftIn(host: Host, typed: string, root: string): Policy {
  const { policy, errors } = readPolicy(host, resolve(typed));
  if (!policy) throw new UserError(describeErrors(errors));
  return { ...policy, root, file: join(root, POLICY_FILE) };
}

function aboutRule(review: Review, id: string): Review {
  const known = [
    ...review.rules.map((rule) => rule.id),
    ...[...review.refusals, ...review.interruptions.stopped].map(({ rule }) => rule),
  ];
  if (!known.includes(id)) throw new UserError(`There is no rule "${id}". ${namesToTry(id, [...new Set(known)])}`);
  const only = <T extends { readonly rule: string }>(items: readonly T[]): T[] =>
    items.filter(({ rule }) => rule === id);
  const { calls, stopped, cantTell } = review.interruptions;
  return {
    ...review,
    ...{ broken: only(review.broken), cantTell: only(review.cantTell), refusals: only(review.refusals) },
    ...{ asks: only(review.asks), idleRules: only(review.idleRules), secrets: [], allowances: [], unused: [] },
    interruptions: { calls, stopped: only(stopped), cantTell: only(cantTell) },
  };
}

function run(rule: string | undefined, { since, agent, policy, all, json }: Options): void {
  const host = diskHost();
  const folder = existingFolder(host);
  const top = host.repository(folder)?.root;
  const nearest = policyFiles(host, folder).find((file) => top === undefined || isInside(top, file));
  const root = nearest ? dirname(nearest) : (top ?? folder);
  if (host.home && isInside(root, host.realPath(host.home) ?? host.home) && top === undefined)
    throw new UserError("This is your home folder, or above it. Run `cerrojo review` in a project.");
  const clients = agent?.split(",").map(knownClient);
  const draft = policy === undefined ? undefined : draftIn(host, policy, root);
  const whole = withProgressBar((progress) => reviewProject(host, root, { since, clients, draft, progress }));
  const review = rule === undefined ? whole : aboutRule(whole, rule);
  if (json) printJson(review);
  else print(reviewReport(review, { root, home: host.home, all: all || rule !== undefined }));
}

export function configure(command: Command): void {
  command
    .argument("[rule]", "every call that met this rule")
    .option("--since <when>", "only calls since then: 7d, 12h or 2026-03-01", startOfPeriod)
    .option("--agent <names>", "only these agents, separated by commas")
    .option("--policy <file>", "judge by this draft in place of the project's policy")
    .option("--all", "show every call, and not the first few")
    .option("--json", "print JSON")
    .action(run);
}
