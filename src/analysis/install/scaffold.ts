import type { FileEdit } from "../../host/file-edit.ts";
import { type Host, readText } from "../../host/host.ts";
import { join, relative } from "../../host/paths.ts";
import { UserError } from "../../host/user-error.ts";
import type { Agent } from "../../knowledge/agents/agent.ts";
import { defaultAgent } from "../../knowledge/agents/all.ts";
import {
  hookFile,
  SETTINGS_FILE,
  skillFile,
  subagentFile,
  subagentNamed,
  type Template,
} from "../../knowledge/agents/claude/templates.ts";
import { loadPolicy } from "../../knowledge/policy/load.ts";
import { parseJson } from "../../syntax/formats/json.ts";
import { appendJson, misfitOn } from "../../syntax/formats/json-edit.ts";
import { fileName } from "../../syntax/formats/names.ts";
import { listed } from "../../syntax/formats/wording.ts";
import { lockedAgents } from "./sync.ts";

/** The project that gets the file. */
export interface Target {
  readonly host: Host;
  readonly root: string;
}

const ONLY_READS = /review|revis|audit|inspect|analy|research|explor|critic|check/;

function checkedName(typed: string): string {
  const name = fileName(typed.replace(/\.(?:md|mjs)$/i, ""));
  if (name === "") throw new UserError(`"${typed}" has no letters or digits to make a name of.`);
  return name;
}

function created({ host, root }: Target, { file, text }: Template): FileEdit {
  const path = join(root, file);
  if (host.stat(path) || host.linkTarget(path)) throw new UserError(`${relative(root, path)} already exists.`);
  return { kind: "write", path, text };
}

const wordsOf = (name: string): string => name.replaceAll("-", " ");
const titleOf = (name: string): string => wordsOf(name).replace(/^./u, (first) => first.toUpperCase());

const ruleText = (name: string): string =>
  `# ${titleOf(name)}\n\n<!-- One rule to a bullet: what to do, in words that can be checked, and the reason. -->\n`;

const fromRoot = (pattern: string): string => pattern.trim().replace(/^\.\//, "/");

/** Among the policy's agents, or else those whose files are here, one that has rule files. The default agent comes first. */
export function ruleAgent({ host, root }: Target): Agent {
  const policy = loadPolicy(host, root)?.policy;
  const used = lockedAgents(host, { agents: policy?.agents ?? [], root });
  const agent = used.includes(defaultAgent) ? defaultAgent : used.find(({ locks }) => locks.scopedRule);
  if (agent) return agent;
  const titles = listed(used.map(({ title }) => title));
  throw new UserError(
    `There are no rule files for ${titles}. Write the rule in AGENTS.md, or name another agent with --agent.`,
  );
}

/** Without patterns, it loads in every session. */
export function newRule(
  target: Target,
  { title, locks }: Agent,
  typed: string,
  patterns: readonly string[],
): FileEdit[] {
  const name = checkedName(typed);
  const scope = patterns.map(fromRoot);
  if (scope.includes("")) throw new UserError("--paths needs a pattern, such as 'src/api/**'.");
  const rule = locks.scopedRule?.(name, scope, ruleText(name));
  if (rule?.kind !== "file") throw new UserError(`${title} has no rule files. Write the rule in its instructions.`);
  return [created(target, rule)];
}

export function newSubagent(target: Target, typed: string, said?: string, readOnly?: boolean): FileEdit[] {
  const name = checkedName(typed);
  const twin = subagentNamed({ host: target.host, cwd: target.root }, name);
  if (twin) throw new UserError(`${relative(target.root, twin.path)} already defines the subagent ${name}.`);
  const onlyReads = readOnly ?? ONLY_READS.test(name);
  const description = said?.trim() || `Use when the task calls for the ${wordsOf(name)} subagent.`;
  const prompt = `You are the ${wordsOf(name)} of this project. You have not seen the conversation, so work from the task that you are given.

${onlyReads ? "Report each finding with its file and line, the most serious first." : "End with a report of what you changed and how you checked it."}
`;
  return [created(target, subagentFile(name, description, onlyReads, prompt))];
}

export function newSkill(target: Target, typed: string, said?: string): FileEdit[] {
  const name = checkedName(typed);
  const description = said?.trim() || `Use when the task is: ${wordsOf(name)}.`;
  const steps = `# ${titleOf(name)}\n\n1. The first step, with its exact command.\n2. How to tell that it worked.\n`;
  return [created(target, skillFile(name, description, steps))];
}

/** The script comes first, so that the settings never name one that is not there. */
export function newHook(target: Target, typed: string, matcher: string): FileEdit[] {
  const hook = hookFile(checkedName(typed), matcher);
  const script = created(target, hook);
  const path = join(target.root, SETTINGS_FILE);
  const before = target.host.stat(path) ? readText(target.host, path) : "";
  if (before === undefined) throw new UserError(`${SETTINGS_FILE} cannot be read. Nothing was written.`);
  const settings = before.trim() === "" ? "{}\n" : before;
  const { error } = parseJson(settings);
  if (error) throw new UserError(`${SETTINGS_FILE}:${error.line} has ${error.cause}. Nothing was written.`);
  const misfit = misfitOn(settings, hook.at, "array");
  if (misfit) throw new UserError(`${SETTINGS_FILE}:${misfit.line}: ${misfit.why}. Nothing was written.`);
  return [script, { kind: "write", path, text: appendJson(settings, hook.at, hook.registration) }];
}
