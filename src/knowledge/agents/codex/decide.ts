import { absolutePath } from "../../../host/home.ts";
import { basename, isInside, relative, resolve, shortPath } from "../../../host/paths.ts";
import { stringsOf } from "../../../syntax/formats/json.ts";
import type { Place } from "../../../syntax/formats/place.ts";
import { type SimpleCommand, simpleCommands } from "../../../syntax/shell/commands.ts";
import { parseShell } from "../../../syntax/shell/parse.ts";
import type { Agent } from "../agent.ts";
import type { Confinement, Step } from "../decision.ts";
import { isInstalledBefore } from "../installed.ts";
import type { Session, ToolCall } from "../session.ts";
import { valuesOf } from "../shared/commands.ts";
import { type ConfigFile, setting } from "../shared/config-file.ts";
import {
  brokenFiles,
  type ClientRuling,
  conclude,
  firmest,
  free,
  notAllowed,
  note,
  type Ruling,
  ruled,
} from "../shared/decision.ts";
import { codexSetup } from "./config.ts";
import { codexHooks, hookFiles } from "./hooks.ts";
import { says } from "./messages.ts";
import { codexProtocol } from "./protocol.ts";
import { rulesFiles, rulesMatching } from "./rules.ts";

/** The approval policy and the sandbox, from the flags or else the configuration. */
interface Settings {
  readonly session: Session;
  readonly approval: unknown;
  readonly sandbox: unknown;
  readonly sandboxAt?: Place;
  /** A permission profile, or approvals by kind: neither is followed here. */
  readonly isCustom: boolean;
}

const NO_SANDBOX = "danger-full-access";
const READ_ONLY_FOLDERS = [".git", ".codex", ".agents"];
const PLAIN_NODES: readonly string[] = ["Script", "Statement", "AndOr", "Pipeline"];

function settingsOf(session: Session): Settings {
  const { config, isTrusted } = codexSetup(session);
  const { mode } = session;
  const [approval, sandbox] = [setting(config, "approval_policy")?.value, setting(config, "sandbox_mode")];
  const byFlag = mode === "yolo" ? NO_SANDBOX : mode === "read-only" ? mode : undefined;
  return {
    session,
    approval: mode === "exec" || mode === "yolo" ? "never" : (approval ?? "on-request"),
    sandbox: byFlag ?? sandbox?.value ?? (isTrusted ? "workspace-write" : "read-only"),
    sandboxAt: byFlag ? undefined : sandbox?.at,
    isCustom: typeof approval === "object" || setting(config, "default_permissions") !== undefined,
  };
}

function mayWrite({ session, sandbox }: Settings, path: string): boolean {
  if (sandbox !== "workspace-write") return sandbox === NO_SANDBOX;
  const { host, cwd } = session;
  const option = (key: string): unknown => setting(codexSetup(session).config, "sandbox_workspace_write", key)?.value;
  const added = stringsOf(option("writable_roots")).map((root) => absolutePath(host, cwd, root));
  const roots = [cwd, ...added, ...(option("exclude_slash_tmp") === true ? [] : ["/tmp"])];
  const root = roots.find((folder) => isInside(folder, path));
  return root !== undefined && !READ_ONLY_FOLDERS.includes(relative(root, path).split("/")[0] ?? "");
}

/** Where nobody is asked, what needs approval is refused. */
function needsApproval({ approval }: Settings, ruling: ClientRuling): Ruling {
  const { cause } = ruling;
  if (approval !== "never") return ruling;
  return { ...ruling, answer: "deny", cause: { ...cause, message: says.approvalsOff(cause.message) } };
}

/** Rules see a line's commands only when it has nothing but words, `&&`, `||`, `;` and `|`. */
const isPlain = ({ words, assignments, node, within }: SimpleCommand): boolean =>
  assignments.length + node.redirects.length === 0 &&
  words.every(({ literal }) => literal) &&
  within.every((type) => PLAIN_NODES.includes(type));

function isForcedRemoval(words: readonly string[]): boolean {
  const [program = "", ...args] = words.slice(words.findIndex((word) => word !== "sudo" && word !== "env"));
  return basename(program) === "rm" && args.some((arg) => /^(?:--force$|-[a-zA-Z]*f)/.test(arg));
}

function commandRuling(settings: Settings, words: readonly string[], rulesApply: boolean): Ruling {
  const rule = firmest(rulesApply ? rulesMatching(settings.session, words) : []);
  if (rule) {
    const prefix = rule.pattern.map((choices) => choices.join("|")).join(" ");
    const ruling = ruled(rule.answer, "setting", says.prefixRule(prefix, rule.justification), rule.at, prefix);
    return rule.answer === "ask" ? needsApproval(settings, ruling) : ruling;
  }
  if (isForcedRemoval(words)) return needsApproval(settings, notAllowed(says.forcedRemoval));
  if (settings.approval === "untrusted") return { ...notAllowed(says.asksForMost), doubtful: true };
  return free(rulesApply || rulesFiles(settings.session).length === 0 ? says.noPrefixRule : says.notPlain);
}

function shellRuling(settings: Settings, command: string, call: ToolCall): Ruling {
  const { script, errors } = parseShell(command);
  const commands = simpleCommands(script);
  const plain = errors.length === 0 && commands.every(isPlain) && !script.commands.some(({ background }) => background);
  const rulings = commands.map((one) => commandRuling(settings, valuesOf(one), plain));
  const escalates = call.input.sandbox_permissions === "require_escalated";
  const isNeverAsked = settings.approval === "never";
  // With no sandbox there is nothing to leave, but an older client refuses the request all the same.
  const isHeld =
    settings.sandbox === NO_SANDBOX
      ? isNeverAsked && isInstalledBefore(settings.session.host, "codex", "0.177.4")
      : isNeverAsked || !rulings.every(({ at }) => at);
  if (escalates && isHeld)
    rulings.push(needsApproval(settings, { ...notAllowed(says.leavesSandbox), rung: "sandbox" }));
  // An allow rule has the last word only when every command has one.
  const ruling = firmest(
    rulings.toSorted((a, b) => Number(a.answer === "allow" && !!a.at) - Number(b.answer === "allow" && !!b.at)),
  );
  const isPartial = rulesFiles(settings.session).some(({ value }) => value.isPartial);
  return ruling
    ? { ...ruling, doubtful: ruling.doubtful || (isPartial && ruling.answer !== "deny") }
    : free(says.noCommand);
}

function rulingFor(settings: Settings, call: ToolCall): Ruling {
  const { host, cwd } = settings.session;
  const actions = codexProtocol.actions(call);
  const changed = actions.flatMap((action) =>
    action.kind === "write" || action.kind === "delete" ? resolve(cwd, action.path) : [],
  );
  const closed = changed.find((path) => !mayWrite(settings, path));
  if (closed !== undefined) {
    const message = says.outsideSandbox(settings.sandbox, shortPath(closed, cwd, host.home));
    const ruling = ruled("ask", "setting", message, settings.sandboxAt, String(settings.sandbox));
    return needsApproval(settings, { ...ruling, rung: "sandbox" });
  }
  if (changed.length > 0) return free(says.patchInside);
  const shell = actions.find((action) => action.kind === "shell");
  if (shell) return shellRuling(settings, shell.command, call);
  if (call.tool === "view_image") return free(says.reads);
  return { ...free(says.upToServer(call.tool)), doubtful: true };
}

function confinementOf(settings: Settings): Confinement {
  const { cwd, host } = settings.session;
  const step = (path: string): Step => ({
    rung: "sandbox",
    cause: { kind: "sandbox-stops", access: "write", path: shortPath(path, cwd, host.home) },
    at: settings.sandboxAt,
  });
  return { stops: (access, path) => (access === "write" && !mayWrite(settings, path) ? step(path) : undefined) };
}

export const codexFiles = (session: Session): ConfigFile[] => [
  ...codexSetup(session).config,
  ...hookFiles(session),
  ...rulesFiles(session),
];

export const codexDecide: Agent["decide"] = (session, call, outcomes) => {
  if (call.tool === "write_stdin") return { ...conclude(free(says.typedIntoProcess), [], outcomes), skipsHooks: true };
  const settings = settingsOf(session);
  const ruling = rulingFor(settings, call);
  const doubtful = ruling.doubtful || (settings.isCustom && !ruling.at);
  const notes: Step[] = codexSetup(session).isTrusted ? [] : [note(says.untrusted)];
  const hooks = codexHooks(session, call, settings.approval === "never");
  const decision = conclude({ ...ruling, doubtful }, hooks, outcomes, [
    ...notes,
    ...brokenFiles("Codex", codexFiles(session)),
  ]);
  // A command that a rule allows runs outside the sandbox.
  const isConfined = call.tool !== "apply_patch" && ruling.answer === "allow" && !ruling.at && !settings.isCustom;
  return isConfined && settings.sandbox !== NO_SANDBOX
    ? { ...decision, confinement: confinementOf(settings) }
    : decision;
};
