import { claude, deliveryKey, modeOf, subagentNamed } from "../../knowledge/agents/claude/runtime.ts";
import type { AgentContext, ContextFile } from "../../knowledge/agents/context.ts";
import type { Session } from "../../knowledge/agents/session.ts";
import { BUILT_INS } from "./built-ins.ts";

const MAIN_PROMPT = `You are a coding agent, working in a repository from a terminal. Nobody can answer a question while you work, so do the task as well as you can and end with a short report.
Read before you change. Follow the instructions below: they come from the team that owns this repository.`;
const LOCKS = `Each tool call meets the repository's locks. If one is refused, do not reach the same effect in another way: do what the refusal suggests, or report it.`;
const DELEGATED = "Another agent gave you this task. It sees only your last message, so put all that it needs there.";
const PLAN_MODE = "You are in plan mode: look and propose, and change nothing.";

const section = ({ path, why, text, cut }: ContextFile): string =>
  `Contents of ${path} (${why}):\n\n${text}${cut ? `\n\n[Cut here. Read ${path} for the rest.]` : ""}`;

const listing = (heading: string, lines: readonly string[]): string[] =>
  lines.length > 0 ? [[heading, ...lines].join("\n")] : [];

const skillListing = (files: readonly ContextFile[]): string[] =>
  listing(
    "Skills that you can load with the Skill tool:",
    files.flatMap(({ kind, text }) => (kind === "skill" ? text : [])),
  );

/** The instruction files that one agent has received. The engine decides which files load, and when. */
export class Instructions {
  system = "";
  /** The skills and subagents that it has been offered. */
  readonly listed = new Map<string, ContextFile>();
  private view: Session;
  private readonly sent = new Set<string>();
  private readonly touched = new Set<string>();

  constructor(
    private readonly session: Session,
    private readonly isDelegated: boolean,
    private readonly memory: string | undefined,
  ) {
    this.view = isDelegated ? session : { ...session, subagent: undefined };
  }

  private context(touch?: readonly string[]): AgentContext {
    return claude.context(this.view, { touch, asAgent: this.isDelegated ? undefined : this.session.subagent });
  }

  /** The engine parses a file once for each host, so seeing a changed file takes a new host. */
  readAgain(): void {
    this.view = { ...this.view, host: { ...this.view.host } };
    this.touched.clear();
  }

  /** Sets the system prompt and forgets what arrived on demand. Returns the files that the prompt holds. */
  begin(offered: readonly string[]): readonly ContextFile[] {
    const { session, memory } = this;
    const { start, listed } = this.context();
    for (const known of [this.sent, this.touched, this.listed]) known.clear();
    for (const file of listed) this.listed.set(file.path + file.why, file);
    const own = start.find(({ kind }) => kind === "subagent");
    const builtIns = [...BUILT_INS].filter(([name]) => !subagentNamed(this.view, name));
    this.system = [
      own?.text ?? BUILT_INS.get(session.subagent ?? "")?.prompt ?? MAIN_PROMPT,
      this.isDelegated && DELEGATED,
      LOCKS,
      modeOf(session) === "plan" && PLAN_MODE,
      `The working folder is ${session.cwd}. Today is ${new Date().toISOString().slice(0, 10)}.`,
      memory &&
        `Keep what you will need next time in ${memory}/MEMORY.md. Its first 200 lines are loaded at each start.`,
      ...start.filter((file) => file !== own).map(section),
      ...(offered.includes("Skill") ? skillListing(listed) : []),
      ...listing(
        "Subagents that you can start with the Agent tool, when their description fits the work:",
        offered.includes("Agent")
          ? [
              ...listed.flatMap(({ kind, text }) => (kind === "subagent" ? text : [])),
              ...builtIns.map(([name, { description }]) => `- ${name}: ${description}`),
            ]
          : [],
      ),
    ]
      .filter(Boolean)
      .join("\n\n");
    return start;
  }

  /** For a resumed conversation, which holds these files already. */
  assumeSent(paths: readonly string[]): void {
    for (const path of paths) this.sent.add(deliveryKey(this.session, path));
  }

  /** The instruction files that touching `path` loads, less those that the agent already has. */
  touch(path: string): { files: ContextFile[]; text: string } {
    if (this.touched.has(path)) return { files: [], text: "" };
    this.touched.add(path);
    this.assumeSent([path]);
    const { onDemand, listed } = this.context([path]);
    const files = onDemand.filter((file) => !this.sent.has(deliveryKey(this.session, file.path)));
    const skills = listed.filter((file) => !this.listed.has(file.path + file.why));
    this.assumeSent(files.map((file) => file.path));
    for (const file of skills) this.listed.set(file.path + file.why, file);
    return { files, text: [...files.map(section), ...skillListing(skills)].join("\n\n") };
  }
}
