import { absolutePath } from "../../host/home.ts";
import { isFile, isFolder, readText } from "../../host/host.ts";
import { basename, isInside, join, relative } from "../../host/paths.ts";
import { UserError } from "../../host/user-error.ts";
import { agents } from "../../knowledge/agents/all.ts";
import type { ContextFile } from "../../knowledge/agents/context.ts";
import type { Rung } from "../../knowledge/agents/decision.ts";
import type { Note, NoteProblem } from "../../knowledge/notes/note.ts";
import type { NoteSummary } from "../../knowledge/notes/summary.ts";
import { TextIndex } from "../../knowledge/notes/text-index.ts";
import { policiesAround } from "../../knowledge/policy/binding.ts";
import { POLICY_FILE, type Rule } from "../../knowledge/policy/policy.ts";
import { type Place, startOf } from "../../syntax/formats/place.ts";
import { maskSecrets } from "../../syntax/formats/secrets.ts";
import { lettersOf } from "../../syntax/formats/wording.ts";
import { decideCall } from "../decide/decide-call.ts";
import { notesConcerning, rulesConcerning } from "./concerns.ts";
import { type Inquiry, lineAt, type Reason, reasonOfLine, reasonOfRule, summaries } from "./reason.ts";

export interface Why {
  readonly subject: string;
  /** What the subject was taken for. */
  readonly takenAs: "rule" | "line" | "path" | "command" | "question";
  readonly rules: readonly Reason[];
  /** Found by path or by words, beyond those that a rule cites. Current ones first. */
  readonly notes: readonly NoteSummary[];
  /** Whether any reason was found, a commit message aside. */
  readonly recorded: boolean;
  readonly problems: readonly NoteProblem[];
}

interface Found {
  readonly takenAs: Why["takenAs"];
  readonly rules: readonly Reason[];
  readonly notes: readonly Note[];
}

const NOTES_SHOWN = 5;
const RULES_FOR_A_QUESTION = 3;
/** A note is about a rule, a path or a command only if it holds most of its words. */
const MOST_WORDS = 0.7;

const rulesOf = ({ sources }: Inquiry): readonly Rule[] => sources.policy?.rules ?? [];

function asRule(inquiry: Inquiry, subject: string): Found | undefined {
  const { host, cwd } = inquiry.sources;
  const isNamed = ({ id }: Rule): boolean => id === subject.toLowerCase();
  const others = (): Rule[] => policiesAround(host, cwd).flatMap(({ policy }) => policy?.rules ?? []);
  const rule = rulesOf(inquiry).find(isNamed) ?? others().find(isNamed);
  return (
    rule && {
      takenAs: "rule",
      rules: [reasonOfRule(inquiry, rule)],
      notes: inquiry.sources.library.search(rule.say, MOST_WORDS),
    }
  );
}

function rungsOfFile({ agent, session, sources }: Inquiry, file: string): Rung[] {
  const isThis = ({ path }: { readonly path: string }): boolean => sources.host.realPath(path) === file;
  const { start, skipped } = agent.context(session);
  if (start.some(isThis)) return ["instruction"];
  const waits = skipped.some((one) => isThis(one) && one.reason === "waiting");
  const beside = agent.context(session, { touch: [join(file, "../_")] }).onDemand;
  return waits || beside.some(isThis) ? ["scoped-rule"] : [];
}

const ruleSaidIn = (inquiry: Inquiry, text: string): Rule | undefined =>
  rulesOf(inquiry).find(({ say }) => lettersOf(say) !== "" && lettersOf(text).includes(lettersOf(say)));

function lineFound(inquiry: Inquiry, at: Place): Found {
  const { policy, library } = inquiry.sources;
  const text = lineAt(inquiry.sources, at) ?? "";
  const rule =
    at.file === policy?.file
      ? policy.rules.findLast((one) => !one.origin && one.at.line <= at.line)
      : ruleSaidIn(inquiry, text);
  const reason = rule ? reasonOfRule(inquiry, rule) : reasonOfLine(inquiry, at, rungsOfFile(inquiry, at.file));
  return { takenAs: "line", rules: [reason], notes: library.search(rule?.say ?? text, rule ? MOST_WORDS : 0.5) };
}

const isProse = (file: string): boolean =>
  /\.mdc?$/i.test(file) ||
  agents.some(({ instructionPlaces }) => instructionPlaces.some(([place]) => place.test(basename(file))));
const SETTINGS = /\.(?:json|toml|rules)$/i;

/** An assistant may ask too, and must not be able to read any line of any file by naming it. */
function governsAnAgent({ agent, session, sources: { root } }: Inquiry, file: string): boolean {
  if (isProse(file)) return isInside(root, file) || agent.context(session).start.some(({ path }) => path === file);
  if (!SETTINGS.test(file) || !isInside(root, file)) return false;
  return basename(file) === POLICY_FILE || agents.some(({ ownPaths }) => ownPaths.test(relative(root, file)));
}

function asPlace(inquiry: Inquiry, subject: string): Found | undefined {
  const { host, cwd } = inquiry.sources;
  const [, name, line] = subject.match(/^(.+?)(?::|#L)(\d+)$/) ?? [];
  const file = name && host.realPath(absolutePath(host, cwd, name));
  if (!file || !isFile(host, file)) return undefined;
  if (!governsAnAgent(inquiry, file)) return pathFound(inquiry, file);
  const at = { file, line: Number(line) };
  if (!lineAt(inquiry.sources, at)) throw new UserError(`${name} has no text on line ${line}.`);
  return lineFound(inquiry, at);
}

interface Line {
  readonly at: Place;
  readonly text: string;
}

/** Of the files that the agent starts with. */
const instructionLines = ({ agent, session, sources: { host } }: Inquiry): Line[] =>
  agent.context(session).start.flatMap(({ path }) => {
    const file = host.realPath(path) ?? path;
    return (readText(host, path)?.split("\n") ?? []).map((text, index) => ({ at: { file, line: index + 1 }, text }));
  });

const SHORTEST_QUOTE = 12;

/** Some words copied from an instruction file. */
function asQuote(inquiry: Inquiry, subject: string): Found | undefined {
  const quote = lettersOf(subject);
  if (quote.length < SHORTEST_QUOTE || !subject.includes(" ")) return undefined;
  const line = instructionLines(inquiry).find(({ text }) => lettersOf(text).includes(quote));
  return line && lineFound(inquiry, line.at);
}

function reasonOfFile(inquiry: Inquiry, { path, patterns }: ContextFile): Reason {
  const says = patterns ? `Instructions for ${patterns.join(", ")}` : "Instructions for this folder";
  return { ...reasonOfLine(inquiry, startOf(path), ["scoped-rule"]), says, because: undefined };
}

function pathFound(inquiry: Inquiry, path: string): Found {
  const { host, root, policy, library } = inquiry.sources;
  const rules = (policy ? rulesConcerning(host, policy, path) : []).map((rule) => reasonOfRule(inquiry, rule));
  const { onDemand } = inquiry.agent.context(inquiry.session, {
    touch: [isFolder(host, path) ? join(path, "_") : path],
  });
  const name = relative(root, path);
  const naming = name === "" ? [] : library.notes.filter((note) => note.body.includes(name));
  return {
    takenAs: "path",
    rules: [...rules, ...onDemand.map((file) => reasonOfFile(inquiry, file))],
    notes: [...notesConcerning(host, library.notes, root, path).reverse(), ...naming],
  };
}

function asPath(inquiry: Inquiry, subject: string): Found | undefined {
  const { host, cwd } = inquiry.sources;
  const path = absolutePath(host, cwd, subject);
  if (host.stat(path)) return pathFound(inquiry, path);
  // It may be a file to come, or a name such as `process.env` or `CI/CD`.
  const found = /^\S*(\/|\.\w)\S*$/.test(subject) ? pathFound(inquiry, path) : undefined;
  return found && found.rules.length + found.notes.length > 0 ? found : undefined;
}

/** Any text parses as a shell command, so it is taken for one only if a rule or a permission matches it. */
function asCommand(inquiry: Inquiry, command: string): Found | undefined {
  const { agent, session, sources } = inquiry;
  const call = agent.callFor({ kind: "shell", command }, session.cwd);
  if (!call || /^(why|what|how|who|where|when|¿|por ?qu)|\?$/i.test(command)) return undefined;
  const { judgement, steps } = decideCall(agent, session, call);
  const matched = new Set(
    judgement?.matches.filter(({ rule }) => rulesOf(inquiry).some(({ id }) => id === rule.id)).map(({ rule }) => rule),
  );
  const lines = steps
    .filter(({ rung, answer }) => rung === "permission" && answer && answer !== "allow")
    .flatMap(({ at }) => at ?? []);
  const rules =
    matched.size > 0
      ? [...matched].map((rule) => reasonOfRule(inquiry, rule))
      : lines.slice(0, 1).map((at) => reasonOfLine(inquiry, at, ["permission"]));
  return rules.length > 0
    ? { takenAs: "command", rules, notes: sources.library.search(command, MOST_WORDS) }
    : undefined;
}

function asQuestion(inquiry: Inquiry, question: string): Found {
  const index = new TextIndex(({ id, say, because = "", instead = "" }: Rule) => ({
    title: say,
    labels: id,
    body: `${because} ${instead}`,
  }));
  const [most = [], half = []] = [MOST_WORDS, 0.5].map((share) => index.search(rulesOf(inquiry), question, share));
  const lines = new TextIndex(({ text }: Line) => ({ title: text, labels: "", body: "" }))
    .search(instructionLines(inquiry), question, MOST_WORDS)
    .filter(({ text }) => !ruleSaidIn(inquiry, text));
  // A rule that shares only half of the words is a guess, and gives way to anything better.
  const fitting = [...(most.length + lines.length > 0 ? most : half), ...lines].slice(0, RULES_FOR_A_QUESTION);
  return {
    takenAs: "question",
    rules: fitting.map((one) =>
      "id" in one ? reasonOfRule(inquiry, one) : reasonOfLine(inquiry, one.at, ["instruction"]),
    ),
    notes: inquiry.sources.library.search(question),
  };
}

function answer({ sources }: Inquiry, subject: string, { takenAs, rules, notes }: Found): Why {
  const cited = new Set(rules.flatMap((rule) => rule.notes.map(({ file }) => file)));
  const others = summaries(sources, notes, NOTES_SHOWN + cited.size).filter(({ file }) => !cited.has(file));
  const recorded = others.length > 0 || rules.some((rule) => rule.because || rule.notes.length > 0);
  return { subject: maskSecrets(subject), takenAs, rules, notes: others, recorded, problems: sources.problems() };
}

/** The reasons behind a rule's id, a line of an instruction file, a path, a command or a question. */
export function why(inquiry: Inquiry, typed: string): Why {
  const subject = typed.trim();
  if (subject === "") throw new UserError("Name a rule, a line such as CLAUDE.md:12, a path, a command or a question.");
  let found: Found | undefined;
  for (const interpret of [asRule, asPlace, asPath, asCommand, asQuote]) found ??= interpret(inquiry, subject);
  return answer(inquiry, subject, found ?? asQuestion(inquiry, subject));
}

/** The same for what is known to be a path, even one that does not exist yet. */
export function whyPath(inquiry: Inquiry, path: string): Why {
  const { host, cwd } = inquiry.sources;
  return answer(inquiry, path, pathFound(inquiry, absolutePath(host, cwd, path)));
}
