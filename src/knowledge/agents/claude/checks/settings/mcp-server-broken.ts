import { type Claim, defineCheck } from "../../../../../analysis/checks/check.ts";
import { isOnOneMachine, missingAmong } from "../../../../../analysis/checks/missing-files.ts";
import type { Project } from "../../../../../analysis/checks/project.ts";
import { filesMatching } from "../../../../../host/file-list.ts";
import { readText } from "../../../../../host/host.ts";
import { join } from "../../../../../host/paths.ts";
import { isRecord, parseJson, stringsOf } from "../../../../../syntax/formats/json.ts";
import { fieldsOf } from "../../../../../syntax/formats/record.ts";
import { usesClaude } from "../instructions/claude-files.ts";
import { isCommentKey } from "../names.ts";

const FILE = ".mcp.json";
const SOLUTION = /\.slnx?$/;
type Fault = Pick<Claim, "message" | "fix" | "cause"> & { readonly key?: string };

function shapeFault(name: string, server: Record<string, unknown>): Fault | undefined {
  const skipped = `Claude Code skips the server ${name}`;
  const foreignUrl = ["serverUrl", "httpUrl"].find((key) => key in server);
  if (foreignUrl && !server.url && !server.command) {
    return {
      key: foreignUrl,
      message: `${skipped}: \`${foreignUrl}\` is another client's key.`,
      fix: 'write `"type": "http"` and `"url"`.',
    };
  }
  if (server.type === undefined && server.url && !server.command) {
    return { message: `${skipped}: it has a \`url\` but no \`type\`.`, fix: 'add `"type": "http"`.' };
  }
  const needed = (server.type ?? "stdio") === "stdio" ? "command" : "url";
  if (server.type === "sdk" || typeof server[needed] === "string") return undefined;
  return { message: `${skipped}: its \`${needed}\` is missing or is not a string.`, fix: `add \`${needed}\`.` };
}

function pathFault(project: Project, name: string, server: Record<string, unknown>): Fault | undefined {
  const [command = "", ...args] = stringsOf([server.command, ...stringsOf(server.args)]);
  const script = /^(node|python3?|bun|bash|sh)$/.test(command) ? (args[0] ?? "") : command;
  const key = script === command ? "command" : "args";
  if (isOnOneMachine(project, join(project.root, FILE), script)) {
    const message = `The server ${name} starts on one machine only: it runs ${script}.`;
    return { key, message, fix: "use a path inside the project, or move the server to your own configuration." };
  }
  const isInProject = /^[\w.][\w.-]*\/[\w./-]+$/.test(script) && !server.cwd;
  if (!isInProject || missingAmong(project, [join(project.root, script)]).size === 0) return undefined;
  return { key, message: `The server ${name} cannot start: there is no ${script}.`, fix: "correct the path." };
}

/** A shell's `$NAME` and an editor's `${env:NAME}`. Claude Code hands both over as they are. */
const NOT_EXPANDED = /^\$(?:([A-Z][A-Z\d_]+)|\{env:(\w+)\})$/;

function variableFault(name: string, server: Record<string, unknown>): Fault | undefined {
  for (const key of ["env", "args"]) {
    for (const value of stringsOf(isRecord(server[key]) ? Object.values(server[key]) : server[key])) {
      const variable = NOT_EXPANDED.exec(value)?.slice(1).find(Boolean);
      if (!variable) continue;
      const message = `The server ${name} gets the literal text \`${value}\`, not the variable's value.`;
      return { key, message, fix: `write \`\${${variable}}\`.`, cause: "variable" };
    }
  }
  return undefined;
}

const servers = (mcpServers: unknown) => ({ [FILE]: JSON.stringify({ mcpServers }, null, 2) });

export const mcpServerBroken = defineCheck({
  code: "mcp-server-broken",
  severity: "warning",
  what: "`.mcp.json` cannot be read, or one of its servers lacks what Claude Code needs to start it, or is handed a variable that is not expanded.",
  why: "The agent works without those tools, and instructions that rely on them cannot be followed.",
  fix: "Give each server under `mcpServers` a `command` that exists, or a `type` and a `url`. Write variables as `${NAME}`.",
  *find(project) {
    const file = join(project.root, FILE);
    const text = readText(project.host, file);
    if (!text?.trim()) return;
    const { value, error, lineOf } = parseJson(text);
    const none = "Claude Code starts none of these servers";
    if (error) {
      const message = `${none}, because the file has ${error.cause}.`;
      yield { at: { file, line: error.line }, severity: "error", message, fix: "make it strict JSON." };
      return;
    }
    if (!isRecord(value)) return;
    // A plugin's file may list its servers at the top.
    const isPlugin = project.host.stat(join(project.root, ".claude-plugin"));
    const [firstKey] = Object.keys(value).filter((key) => isRecord(value[key]));
    // Visual Studio and Copilot read the same file by rules of their own, and the first wants `servers`.
    const isAnotherTools =
      (!usesClaude(project) && project.agentsInUse().length > 0) ||
      (firstKey === "servers" && filesMatching(project.files(), SOLUTION).length > 0);
    if (!("mcpServers" in value) && firstKey && !isPlugin) {
      const message = `${none}: it looks under \`mcpServers\`, not \`${firstKey}\`.`;
      const fix = isAnotherTools
        ? "if you use Claude Code too, repeat them under `mcpServers`."
        : "put them under `mcpServers`.";
      yield { at: { file, line: lineOf([firstKey]) }, severity: isAnotherTools ? "info" : "error", message, fix };
    }
    for (const [name, server] of Object.entries(fieldsOf(value.mcpServers))) {
      if (!isRecord(server) || isCommentKey(name)) continue;
      const fault =
        (isAnotherTools ? undefined : shapeFault(name, server)) ??
        pathFault(project, name, server) ??
        variableFault(name, server);
      if (!fault) continue;
      const line = lineOf(["mcpServers", name, ...(fault.key ? [fault.key] : [])]);
      yield { at: { file, line }, message: fault.message, fix: fault.fix, cause: fault.cause ?? fault.fix };
    }
  },
  fires: {
    comment: { [FILE]: '{ // ours\n"mcpServers": {} }' },
    "another client's layout": { [FILE]: '{ "servers": { "db": { "command": "db" } } }' },
    "Visual Studio's layout, as info": { [FILE]: '{ "servers": { "db": { "command": "db" } } }', "Shop.sln": "" },
    "URL without a type": servers({ docs: { url: "https://example.com/mcp" } }),
    "missing script": servers({ db: { command: "node", args: ["tools/db.js"] } }),
    "a variable without braces": servers({ db: { command: "db", env: { TOKEN: "$TOKEN" } } }),
    "an editor's variable": servers({ db: { command: "db", args: ["--token", "${env:TOKEN}"] } }),
    "one person's path": servers({ db: { command: "node", args: ["C:\\work\\db.js"] } }),
  },
  quiet: {
    usual: servers({ docs: { type: "http", url: "https://example.com/mcp" }, db: { command: "npx", args: ["@a/b"] } }),
    "Copilot's, in a project without Claude Code": {
      ...servers({ docs: { url: "https://example.com/mcp" } }),
      ".github/copilot-instructions.md": "Use pnpm.",
    },
    variables: servers({ db: { command: "sh", args: ["-c", "db $TOKEN"], env: { TOKEN: "${TOKEN}" } } }),
    "a script that is built": { ...servers({ db: { command: "node", args: ["dist/db.js"] } }), ".gitignore": "dist" },
  },
});
