import { isRecord } from "../../syntax/formats/record.ts";
import { quoteWord } from "../../syntax/shell/quote.ts";
import type { Action } from "../action.ts";
import { type Context, emit } from "../context.ts";
import type { System } from "../effect.ts";
import { guessActions, inWords } from "../unknown-tool.lazy.ts";
import { emitOperation } from "./operation.ts";
import { judgeSql } from "./sql.ts";
import { asHost, LOCALHOST, targetsFrom } from "./targets.ts";
import type { Classification } from "./tool.ts";
import { byCommonVerb, mostSevere } from "./verbs.ts";

type Input = Readonly<Record<string, unknown>>;

const texts = (input: Input, ...keys: string[]): string[] =>
  keys.flatMap((key) => [input[key]].flat().filter((value) => typeof value === "string"));
const shell = (...words: string[]): Action => ({ kind: "shell", command: words.map(quoteWord).join(" ") });

/** People name their servers freely, so the tools of the reference file server are known by their own names. */
function fileActions(context: Context, tool: string, input: Input): Action[] {
  const paths = texts(input, "path", "paths", "file_path");
  if (/^read_(text_|media_|multiple_)?files?$/.test(tool)) return paths.map((path) => ({ kind: "read", path }));
  if (tool === "write_file") return paths.map((path) => ({ kind: "write", path, content: texts(input, "content")[0] }));
  if (tool === "create_directory") return paths.map((path) => shell("mkdir", "-p", "--", path));
  if (tool === "move_file") return [shell("mv", "--", ...texts(input, "source", "destination"))];
  if (/^(delete|remove)_(file|directory)$/.test(tool)) return paths.map((path) => ({ kind: "delete", path }));
  if (input.dryRun === true) return [];
  if (tool !== "edit_file") return guessActions(context, tool, input);
  const edits = [input.edits]
    .flat()
    .filter(isRecord)
    .map(({ oldText, newText }) => ({ old: String(oldText), new: String(newText) }));
  return paths.map((path) => ({ kind: "write", path, edits: edits.length > 0 ? edits : undefined }));
}

/** These servers have tools of the same names, for files that are not on this machine. */
const REMOTE_FILES = /drive|box|s3|sharepoint|notion|obsidian|remote|ssh|ftp/i;

/** The system of a server, by a word in its name. */
const SERVERS: readonly (readonly [System, RegExp])[] = [
  ["forge", /github|gitlab|gitea|bitbucket|^gh$/],
  [
    "database",
    /postgres|sql|maria|supabase|neon|mongo|redis|prisma|planetscale|turso|clickhouse|snowflake|bigquery|duckdb|database|dbhub|(^|[-_])(db|pg)([-_]|$)/,
  ],
  ["cluster", /kubernetes|k8s|kubectl|helm|argocd/],
  ["containers", /^(docker|podman)/],
  [
    "cloud",
    /(^|[-_])(aws|gcp|gcloud|azure|cloudflare|vercel|netlify|heroku|railway|render|firebase|digitalocean)([-_]|$)/,
  ],
];
const GITHUB_COMMANDS: Readonly<Record<string, string>> = {
  ...{ merge_pull_request: "pr merge", create_pull_request: "pr create", update_pull_request: "pr edit" },
  ...{ create_issue: "issue create", add_issue_comment: "issue comment", fork_repository: "repo fork" },
};
const PLACES = [
  "project_id",
  "projectId",
  "project",
  "database",
  "databaseName",
  "context",
  "namespace",
  "profile",
  "app",
  "environment",
  "connectionString",
];

function judgeByName(tool: string, on: System): Classification {
  const words = inWords(tool).split(" ");
  if (on === "database" && words[0] === "reset") return { does: "destroy" };
  const {
    does = /^(aggregate|generate|resolve|docs?|documentation|schema)$/.test(words[0] ?? "") ? "read" : "change",
  } = byCommonVerb(words) ?? {};
  const isSmall = does === "destroy" && /comment|review|label|reaction|item|sub_issue|^delete_file$/.test(tool);
  return { does: isSmall || (does === "deploy" && on !== "cloud") ? "change" : does };
}

/** Records what a well-known MCP tool does to a system, and gives the actions that it stands for. */
export function runMcpTool(context: Context, name: string, input: Input): Action[] {
  const [, server = "", tool = ""] = name.match(/^mcp__(.+)__(.+)$/) ?? [];
  const repository = texts(input, "owner", "repo").join("/");
  const isSql = /(^|_)(sql|query|migration)(_|$)|^execute$/.test(tool);
  const statements = isSql ? texts(input, "sql", "query", "statement", "sqlStatements", "migrationSql") : [];
  const named = SERVERS.find(([, pattern]) => pattern.test(server.toLowerCase()))?.[0];
  const isStatement = (text: string): boolean =>
    /^\s*(select .* from|insert into|update \S+ set|delete from|(drop|truncate|alter|create) (table|database|schema))\b/is.test(
      text,
    );
  const on = repository.includes("/")
    ? "forge"
    : named !== "forge" && statements.some(isStatement)
      ? "database"
      : named;
  if (!on) return REMOTE_FILES.test(server) ? [] : fileActions(context, tool, input);
  if (on === "forge" && Object.hasOwn(GITHUB_COMMANDS, tool) && repository)
    return [shell("gh", ...(GITHUB_COMMANDS[tool]?.split(" ") ?? []), "-R", repository)];
  if (on === "forge" && /^(push_files|create_or_update_file|delete_file)$/.test(tool)) {
    const remote = repository ? `https://github.com/${repository}` : undefined;
    emit(context, {
      kind: "push",
      remote,
      branch: texts(input, "branch")[0],
      force: false,
      lease: false,
      delete: false,
    });
  }
  const dialect = /mysql|maria/i.test(server) ? "mysql" : "postgres";
  const judged =
    on === "database" && statements.length > 0
      ? mostSevere(statements.map((text) => judgeSql(text, dialect)))
      : judgeByName(tool, on);
  const places = [
    repository,
    ...texts(input, ...PLACES),
    asHost(texts(input, "host")[0]),
    /sqlite/i.test(server) ? LOCALHOST : "",
  ];
  // The server's own settings say where it connects. Its name often does too: `postgres-prod`.
  const targets = targetsFrom(places);
  emitOperation(context, on, judged, [tool, judged.words].filter(Boolean).join(" "), () => ({
    ...targets,
    names: [...targets.names, server],
  }));
  return [];
}
