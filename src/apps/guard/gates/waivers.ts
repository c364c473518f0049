// A reviewer lifts one rule for one pull request, with a line in an approving review on GitHub.

import type * as ChildProcess from "node:child_process";
import type { Host } from "../../../host/host.ts";
import { forSystem } from "../../../host/machine/environment.ts";
import { appendFileSync } from "../../../host/machine/fs.ts";
import { WAIVE } from "../../../knowledge/policy/waiver.ts";
import { jsonIn } from "../../../syntax/formats/record.ts";
import { lazyScanner } from "../scanner.ts";
import { say } from "./outcome.ts";

export interface Waiver {
  readonly rule: string;
  readonly by: string;
  readonly because: string;
}

interface Review {
  readonly state: string;
  readonly body: string;
  readonly authorCanPushToRepository: boolean;
  readonly author?: { readonly login: string; readonly __typename: string };
  readonly editor?: { readonly login: string };
  readonly commit?: { readonly oid: string };
}

interface PullRequest {
  readonly author?: { readonly login: string };
  readonly headRefOid: string;
  /** Each reviewer's last approval or request for changes. */
  readonly latestOpinionatedReviews: { readonly nodes: readonly Review[] };
}

const QUERY = `query($owner: String!, $name: String!, $number: Int!) { repository(owner: $owner, name: $name) { pullRequest(number: $number) { author { login } headRefOid latestOpinionatedReviews(first: 100) { nodes { state body authorCanPushToRepository author { login __typename } editor { login } commit { oid } } } } } }`;
const TIMEOUT_MS = 30_000;
/** At the start of a line, so that a quotation of somebody's request grants nothing. */
const WAIVER_LINE = new RegExp(`^\`?${WAIVE} ([^\\s\`]+?)\`?:[ \\t]+(\\S.*)`, "gim");

/** A merge queue names its branch after the pull request. Undefined outside GitHub Actions. */
export const pullRequestNumber = ({ GITHUB_REF = "" }: Host["env"]): string | undefined =>
  /^refs\/(?:pull\/|heads\/gh-readonly-queue\/.+\/pr-)(\d+)[/-]/.exec(GITHUB_REF)?.[1];

function pullRequest(env: Host["env"], number: string): PullRequest | undefined {
  const { spawnSync }: typeof ChildProcess = require("node:child_process");
  const [owner, name] = (env.GITHUB_REPOSITORY ?? "").split("/");
  const fields = ["-f", `query=${QUERY}`, "-f", `owner=${owner}`, "-f", `name=${name}`, "-F", `number=${number}`];
  const run = spawnSync(...forSystem("gh", ["api", "graphql", ...fields], { encoding: "utf8", timeout: TIMEOUT_MS }));
  const found = Object(jsonIn(run.stdout ?? "")).data?.repository?.pullRequest;
  if (!found)
    say(
      `No waiver counts, because \`gh\` could not read the reviews (${(run.error?.message ?? run.stderr).trim().split("\n")[0]}). The job needs gh, GH_TOKEN and \`pull-requests: read\`.`,
    );
  return found ?? undefined;
}

/** Why a review's waiver does not count. An agent acts as the author or as a bot, and either can edit others' reviews. */
function faultOf(
  { state, author, editor, commit, authorCanPushToRepository }: Review,
  { author: asker }: PullRequest,
  head: string,
): string | undefined {
  if (author?.__typename !== "User" || author.login === asker?.login) return "it is a bot's or the author's";
  if (!authorCanPushToRepository) return "its author has no write access";
  if (state !== "APPROVED") return "it does not approve";
  if (editor && editor.login !== author.login) return "somebody else edited it";
  return commit?.oid === head ? undefined : "it is for another commit";
}

/** The waivers that hold for `head`, the commit that is being judged. */
export function reviewersWaivers(env: Host["env"], head: string): Waiver[] {
  const number = pullRequestNumber(env);
  const request = number && pullRequest(env, number);
  if (!request) return [];
  // A merge queue judges a commit of its own, and drops a pull request that gets a new one.
  const reviewed = env.GITHUB_EVENT_NAME === "merge_group" ? request.headRefOid : head;
  return request.latestOpinionatedReviews.nodes.flatMap((review) => {
    const by = `@${review.author?.login}`;
    const given = Array.from(review.body.matchAll(WAIVER_LINE), ([, rule = "", because = ""]) => ({
      ...{ rule, by },
      because: because.replace(/`?\s*$/, ""),
    }));
    const fault = given.length > 0 && faultOf(review, request, reviewed);
    if (fault) say(`The waiver in the review of ${by} does not count, because ${fault}.`);
    return fault ? [] : given;
  });
}

/** In the log, and in the job's summary, where an indented block keeps the text from being read as Markdown. */
export function showWaived(env: Host["env"], { rule, by, because }: Waiver, broken: string): void {
  const text = `Waived by ${by}: ${because}\n${broken}`;
  say(text);
  const block = lazyScanner.maskSecrets(text).replace(/^/gm, "    ");
  if (env.GITHUB_STEP_SUMMARY)
    appendFileSync(env.GITHUB_STEP_SUMMARY, `### cerrojo waived \`${rule}\`\n\n${block}\n\n`);
}
