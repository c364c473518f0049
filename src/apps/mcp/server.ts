import { McpServer } from "@modelcontextprotocol/server";
import { toStandardJsonSchema } from "@valibot/to-json-schema";
import * as v from "valibot";
import { draftOffers, siteOf } from "../../analysis/adopt/drafts.ts";
import { decideCall } from "../../analysis/decide/decide-call.ts";
import { nameCause } from "../../analysis/decide/wording.ts";
import { type Inquiry, summaries } from "../../analysis/why/reason.ts";
import { planRecording } from "../../analysis/why/record.ts";
import { noteNamed, storeNamed } from "../../analysis/why/sources.ts";
import { why, whyPath } from "../../analysis/why/why.ts";
import type { Action } from "../../effects/action.ts";
import { absolutePath } from "../../host/home.ts";
import { applyEdits } from "../../host/machine/write.ts";
import { UserError } from "../../host/user-error.ts";
import { VERSION } from "../../host/version.ts";
import { agents } from "../../knowledge/agents/all.ts";
import type { Session } from "../../knowledge/agents/session.ts";
import { inFull } from "../../knowledge/notes/summary.ts";
import { exceptedRules } from "../../knowledge/policy/local-state.ts";
import { evidenceFor } from "../adopt/evidence.ts";
import { evidenceJson } from "../report/adopt.ts";
import { maskedData } from "../report/terminal.ts";
import type { Workspace } from "./workspace.ts";

const INSTRUCTIONS =
  "The reasons behind this repository's rules and decisions. Look here before you remove, work round or question a rule, " +
  "and record a note when you learn why something must be as it is.";
const READ_ONLY = { readOnlyHint: true, openWorldHint: false };
const PROBLEMS_SENT = 5;

const text = v.pipe(v.string(), v.minLength(1), v.maxLength(10_000));
const texts = v.optional(v.pipe(v.array(text), v.maxLength(100)));
const limit = v.optional(v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(50)), 5);
const described = <S extends v.GenericSchema>(schema: S, words: string) => v.pipe(schema, v.description(words));
const input = <Entries extends v.ObjectEntries>(entries: Entries) => toStandardJsonSchema(v.object(entries));

const reply = (value: object): { content: { type: "text"; text: string }[] } => ({
  content: [{ type: "text", text: JSON.stringify(maskedData(value)) }],
});

const ACTIONS = {
  shell: (command: string): Action => ({ kind: "shell", command }),
  read: (path: string, { host, cwd }: Session): Action => ({ kind: "read", path: absolutePath(host, cwd, path) }),
  write: (path: string, { host, cwd }: Session): Action => ({ kind: "write", path: absolutePath(host, cwd, path) }),
  fetch: (url: string): Action => ({ kind: "fetch", url }),
  tool: (name: string): Action => ({ kind: "tool", name }),
};

function prediction({ agent, session }: Inquiry, action: Action): object {
  const call = agent.callFor(action, session.cwd);
  if (!call) throw new UserError(`${agent.title} has no tool for that.`);
  const { decision, cause, certain, guard, judgement } = decideCall(agent, session, call, {
    excepted: (policy) => exceptedRules(session.host, policy, Date.now()),
  });
  const policy = judgement?.refusal && {
    answer: judgement.refusal.answer,
    reason: judgement.refusal.reason,
    enforced: guard === "active",
  };
  return { decision, by: nameCause(cause), certain, policy };
}

/** The MCP server. Only `record_note` writes, and only a new note. No tool can change the policy. */
export function reasonsServer(workspace: Workspace): McpServer {
  const server = new McpServer({ name: "cerrojo", version: VERSION }, { instructions: INSTRUCTIONS });
  server.registerTool(
    "search_reasons",
    {
      description:
        "Search notes and decision records by a question, words, an identifier or a path. Current ones come first.",
      inputSchema: input({ query: text, limit }),
      annotations: READ_ONLY,
    },
    ({ query, limit }) => {
      const { sources } = workspace();
      return reply({
        notes: summaries(sources, sources.library.search(query), limit),
        problems: sources.problems().slice(0, PROBLEMS_SENT),
      });
    },
  );
  server.registerTool(
    "read_reason",
    {
      description: "Read a whole note or decision record, by its id or file.",
      inputSchema: input({ id: text }),
      annotations: READ_ONLY,
    },
    ({ id }) => {
      const { sources } = workspace();
      return reply(inFull(noteNamed(sources, id), sources.library.links));
    },
  );
  server.registerTool(
    "why",
    {
      description:
        "Why a rule exists: its reason, notes, first commit and what enforces it. Takes a rule's id, FILE:LINE or a command.",
      inputSchema: input({ subject: text }),
      annotations: READ_ONLY,
    },
    ({ subject }) => reply({ ...why(workspace(), subject), problems: undefined }),
  );
  server.registerTool(
    "rules_for_path",
    {
      description: "List the rules, instructions and notes that concern a file or folder.",
      inputSchema: input({ path: text }),
      annotations: READ_ONLY,
    },
    ({ path }) => reply({ ...whyPath(workspace(), path), problems: undefined }),
  );
  server.registerTool(
    "check_call",
    {
      description: "Ask whether a call would be allowed, asked about or denied, without making it.",
      inputSchema: input({
        kind: v.picklist(["shell", "read", "write", "fetch", "tool"]),
        target: described(text, "The command, path, URL or tool name."),
        agent: v.optional(v.picklist(agents.map(({ name }) => name))),
      }),
      annotations: READ_ONLY,
    },
    ({ kind, target, agent }) => {
      const inquiry = workspace(agent);
      return reply(prediction(inquiry, ACTIONS[kind](target, inquiry.session)));
    },
  );
  server.registerTool(
    "try_rules",
    {
      description:
        "Try draft rules before a person accepts them: what each would stop in examples, today's code, past commits and recorded calls. Writes nothing. `cerrojo adopt --prompt` describes the format.",
      inputSchema: input({
        toml: described(v.pipe(v.string(), v.maxLength(100_000)), "[[rule]] tables, as in cerrojo.toml."),
      }),
      annotations: READ_ONLY,
    },
    async ({ toml }) => {
      const { host, cwd } = workspace().session;
      const { root, policy } = siteOf(host, cwd);
      const drafts = evidenceFor(host, root, draftOffers(host, root, toml, "toml", policy?.rules ?? []));
      return reply({ proposals: drafts.map((one) => evidenceJson(one, root)) });
    },
  );
  server.registerTool(
    "record_note",
    {
      description:
        "Record why something is as it is: the incident, the rejected alternative. It becomes a file for the team to review. No secrets.",
      inputSchema: input({
        title: text,
        body: described(v.pipe(v.string(), v.minLength(1)), "Markdown."),
        tags: texts,
        paths: described(texts, "Files or folders that it concerns, as gitignore patterns."),
        rules: described(texts, "Ids of the policy's rules that it explains."),
        supersedes: described(texts, "Ids of the notes whose place it takes."),
      }),
      annotations: { destructiveHint: false, openWorldHint: false },
    },
    (draft) => {
      const { sources } = workspace();
      const store = storeNamed(sources);
      const edit = planRecording(sources, store, { ...draft, byAssistant: true });
      applyEdits([edit], store.root);
      return reply({ file: edit.path, next: "The note is in the working tree, uncommitted, for a person to review." });
    },
  );
  return server;
}
