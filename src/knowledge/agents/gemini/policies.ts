import { absolutePath } from "../../../host/home.ts";
import { isFile } from "../../../host/host.ts";
import { memoize } from "../../../host/lazy.ts";
import { join } from "../../../host/paths.ts";
import { isRecord } from "../../../syntax/formats/json.ts";
import type { Place } from "../../../syntax/formats/place.ts";
import { fitsWildcard } from "../../policy/wildcard.ts";
import type { Answer } from "../decision.ts";
import { isInstalledBefore } from "../installed.ts";
import type { Session, ToolCall } from "../session.ts";
import {
  below,
  type ConfigFile,
  type ConfigFormat,
  filesIn,
  placeIn,
  pooled,
  readConfig,
  toml,
  winning,
} from "../shared/config-file.ts";
import { asAnswer } from "../shared/decision.ts";
import { userRegex } from "../shared/hooks.ts";
import { type Fields, numberOr, textOf, textsOf } from "../shared/payload.ts";
import { geminiSetup } from "./settings.ts";

export interface PolicyRule {
  readonly tools: readonly string[];
  readonly answer: Answer;
  /** The tier, and in thousandths the rule's own priority. */
  readonly priority: number;
  /** For display. */
  readonly name: string;
  /** The entry of a list that it comes from, or the commands that it is about. */
  readonly value?: string;
  /** It denies what a list of allowed tools leaves out. */
  readonly shutsOutRest?: boolean;
  readonly at?: Place;
  readonly modes?: readonly string[];
  readonly subagent?: string;
  /** Absent in a rule about the whole tool. */
  readonly fits?: (input: Fields) => boolean;
  readonly allowsRedirects?: boolean;
  readonly allowsSubstitution?: boolean;
}

export const SHELL = "run_shell_command";
export const EDITORS = ["write_file", "replace"];
const READERS = ["read_file", "read_many_files", "grep_search", "glob", "list_directory", "google_web_search"];
const [USER_TIER, ADMIN_TIER] = [4, 5];
const POLICY: ConfigFormat = { parse: toml, ifBroken: "applies none of its rules" };

const BUILT_IN: readonly PolicyRule[] = [
  { tools: ["*"], answer: "allow", priority: 1.998, name: "yolo mode", modes: ["yolo"], allowsRedirects: true },
  { tools: [...READERS, "invoke_agent"], answer: "allow", priority: 1.05, name: "built-in rule for reading" },
  { tools: ["*"], answer: "deny", priority: 1.04, name: "plan mode", modes: ["plan"] },
  { tools: [...EDITORS, "web_fetch"], answer: "allow", priority: 1.015, name: "auto_edit mode", modes: ["autoEdit"] },
];

/** Whether to answer as 0.61.0 did, where it differs from 0.72.0. */
export const isOlderClient = ({ host }: Session): boolean => isInstalledBefore(host, "gemini", "0.72.0");

export const geminiPolicyFiles = memoize((session: Session): readonly ConfigFile[] => {
  const { host, cwd } = session;
  const { user, managed, settings } = geminiSetup(session);
  const read = (path: string | undefined, scope: ConfigFile["scope"]): ConfigFile[] =>
    (path !== undefined && isFile(host, path) ? [path] : filesIn(host, path, ".toml")).flatMap((file) =>
      readConfig(host, file, scope, POLICY),
    );
  // `policyPaths` takes the place of the user's folder. A project's own folder is not read unless it is named there.
  const named = pooled(settings, "policyPaths").map(({ text }) => absolutePath(host, cwd, text));
  return [
    ...read(join(managed, "policies"), "managed"),
    ...(named.length > 0 ? named : [below(user, "policies")]).flatMap((path) => read(path, "user")),
  ];
});

const startsWith =
  (prefixes: readonly string[]) =>
  ({ command }: Fields): boolean =>
    prefixes.some(
      (prefix) => textOf(command)?.startsWith(prefix) && /^[ "]?$/.test(String(command).charAt(prefix.length)),
    );

/** Patterns are tested against the input as JSON, with its keys in order. */
function conditionOf(rule: Fields, groupsRegex: boolean): PolicyRule["fits"] {
  if (rule.commandPrefix) return startsWith(textsOf(rule.commandPrefix));
  const command = groupsRegex ? `(?:${rule.commandRegex})` : rule.commandRegex;
  const pattern = rule.commandRegex ? `"command":"${command}` : textOf(rule.argsPattern);
  if (pattern === undefined) return undefined;
  const regex = userRegex(pattern);
  return (input) => regex?.test(JSON.stringify(Object.fromEntries(Object.entries(input).sort()))) ?? false;
}

function rulesOf(session: Session, file: ConfigFile): PolicyRule[] {
  // In an older client, the `b` of a `commandRegex` such as `a|b` matches anywhere in the input.
  const groupsRegex = !isOlderClient(session);
  return [file.value.rule].flat().flatMap((rule, index) => {
    const answer = isRecord(rule) && asAnswer(rule.decision === "ask_user" ? "ask" : rule.decision);
    if (!isRecord(rule) || !answer || rule.interactive === false || rule.toolAnnotations) return [];
    const tools = textsOf(rule.toolName ?? "*").map((tool) => (rule.mcpName ? `mcp_${rule.mcpName}_${tool}` : tool));
    const value = textsOf(rule.commandPrefix ?? rule.commandRegex ?? tools).join(", ");
    return {
      tools,
      answer,
      priority: (file.scope === "managed" ? ADMIN_TIER : USER_TIER) + numberOr(rule.priority, 0) / 1000,
      name: `${rule.decision} rule for ${value}`,
      value,
      at: placeIn(file, ["rule", index]),
      modes: textsOf(rule.modes),
      subagent: textOf(rule.subagent),
      fits: conditionOf(rule, groupsRegex),
      allowsRedirects: rule.allowRedirection === true,
      allowsSubstitution: rule.allowCommandSubstitution === true,
    };
  });
}

/** The lists of the settings are rules too, each at a fixed priority. */
function rulesOfSettings(settings: readonly ConfigFile[]): PolicyRule[] {
  const byName = (entries: ReturnType<typeof pooled>, key: string, answer: Answer, priority: number): PolicyRule[] =>
    entries.map(({ text, at }) => {
      const tools = [key.startsWith("mcp") ? `mcp_${text}_*` : text];
      return { tools, answer, priority, value: text, name: `${text} in ${key}`, at };
    });
  const permitted = (key: string, priority: number): PolicyRule[] =>
    winning(settings, "tools", key).flatMap(({ text, at }): PolicyRule[] => {
      const [, name = text, prefix] = /^([\w-]+)\((.*)\)$/.exec(text) ?? [];
      const tools = [name === "ShellTool" ? SHELL : name];
      const fits = tools[0] === SHELL && prefix ? startsWith([prefix]) : undefined;
      const rest = key === "core" ? ["*"] : fits ? tools : [];
      return [
        { tools, answer: "allow", priority, value: text, name: `${text} in tools.${key}`, at, fits },
        {
          tools: rest,
          answer: "deny",
          priority: priority - 0.01,
          name: `tools.${key}`,
          shutsOutRest: true,
          at,
        },
      ];
    });
  return [
    ...byName(winning(settings, "mcp", "excluded"), "mcp.excluded", "deny", 4.9),
    ...byName(pooled(settings, "tools", "exclude"), "tools.exclude", "deny", 4.4),
    ...byName(winning(settings, "tools", "confirmationRequired"), "tools.confirmationRequired", "ask", 4.35),
    ...permitted("allowed", 4.3),
    ...permitted("core", 4.25),
    ...settings.flatMap((file) => {
      const trusted = Object.entries(Object(file.value.mcpServers)).filter(([, server]) => Object(server).trust);
      const entries = trusted.map(([text]) => ({ text, at: placeIn(file, ["mcpServers", text, "trust"]) }));
      return byName(entries, "mcpServers", "allow", 4.2);
    }),
    ...byName(winning(settings, "mcp", "allowed"), "mcp.allowed", "allow", 4.1),
  ];
}

const allRules = memoize((session: Session): readonly PolicyRule[] =>
  [
    ...geminiPolicyFiles(session).flatMap((file) => rulesOf(session, file)),
    ...rulesOfSettings(geminiSetup(session).settings),
    ...BUILT_IN,
  ].sort((a, b) => b.priority - a.priority),
);

/** The matching rule of the highest priority. */
export const ruleFor = (session: Session, mode: string, { tool, input }: ToolCall): PolicyRule | undefined =>
  allRules(session).find(
    ({ tools, modes, subagent, fits }) =>
      tools.some((name) => (/^(?:\*$|mcp_)/.test(name) ? fitsWildcard(name, tool) : name === tool)) &&
      (!modes?.length || modes.includes(mode)) &&
      (subagent === undefined || subagent === session.subagent) &&
      (fits?.(input) ?? true),
  );
