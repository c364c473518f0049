import { absolutePath } from "../../../host/home.ts";
import { basename, isInside, relative, resolve, shortPath } from "../../../host/paths.ts";
import { stringsOf } from "../../../syntax/formats/json.ts";
import type { Place } from "../../../syntax/formats/place.ts";
import { type SimpleCommand, simpleCommands } from "../../../syntax/shell/commands.ts";
import { parseShell } from "../../../syntax/shell/parse.ts";
import type { Agent } from "../agent.ts";
import { clientCause } from "../cause.ts";
import type { Confinement, Step } from "../decision.ts";
import { isInstalledBefore } from "../installed.ts";
import type { Session, ToolCall } from "../session.ts";
import { valuesOf } from "../shared/commands.ts";
import { type ConfigFile, setting } from "../shared/config-file.ts";
import {
  brokenFiles,
  bySetting,
  type ClientRuling,
  conclude,
  firmest,
  free,
  notAllowed,
  note,
  type Ruling,
} from "../shared/decision.ts";
import { codexSetup } from "./config.ts";
import { codexHooks, hookFiles } from "./hooks.ts";
import { codexProtocol } from "./protocol.ts";
import { rulesFiles, rulesMatching } from "./rules.ts";

/** What the flags and the configuration come to. */
interface Stance {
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

function stanceOf(session: Session): Stance {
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

function mayWrite({ session, sandbox }: Stance, path: string): boolean {
  if (sandbox !== "workspace-write") return sandbox === NO_SANDBOX;
  const { host, cwd } = session;
  const option = (key: string): unknown => setting(codexSetup(session).config, "sandbox_workspace_write", key)?.value;
  const added = stringsOf(option("writable_roots")).map((root) => absolutePath(host, cwd, root));
  const roots = [cwd, ...added, ...(option("exclude_slash_tmp") === true ? [] : ["/tmp"])];
  const root = roots.find((folder) => isInside(folder, path));
  return root !== undefined && !READ_ONLY_FOLDERS.includes(relative(root, path).split("/")[0] ?? "");
}

/** Where nobody is asked, what needs approval is refused. */
function needsApproval({ approval }: Stance, ruling: ClientRuling): Ruling {
  if (approval !== "never") return ruling;
  const { kind, words, value } = ruling.cause;
  const cause = clientCause(kind, words.name, `${words.detail} Approvals are off, so it is refused.`, value);
  return { ...ruling, answer: "deny", cause };
}

const allowed = (detail: string): Ruling => free("no rule stops it", detail);

/** Rules see a line's commands only when it has nothing but words, `&&`, `||`, `;` and `|`. */
const isPlain = ({ words, assignments, node, within }: SimpleCommand): boolean =>
  assignments.length + node.redirects.length === 0 &&
  words.every(({ literal }) => literal) &&
  within.every((type) => PLAIN_NODES.includes(type));

function isForcedRemoval(words: readonly string[]): boolean {
  const [program = "", ...args] = words.slice(words.findIndex((word) => word !== "sudo" && word !== "env"));
  return basename(program) === "rm" && args.some((arg) => /^(?:--force$|-[a-zA-Z]*f)/.test(arg));
}

function commandRuling(stance: Stance, words: readonly string[], rulesApply: boolean): Ruling {
  const rule = firmest(rulesApply ? rulesMatching(stance.session, words) : []);
  if (rule) {
    const prefix = rule.pattern.map((choices) => choices.join("|")).join(" ");
    const detail = `The prefix rule ${prefix} matches.${rule.justification ? ` Its reason: ${rule.justification}` : ""}`;
    const ruling = bySetting(rule.answer, `prefix rule ${prefix}`, detail, rule.at, prefix);
    return rule.answer === "ask" ? needsApproval(stance, ruling) : ruling;
  }
  if (isForcedRemoval(words)) return needsApproval(stance, notAllowed("`rm -f` needs approval.", "a forced removal"));
  if (stance.approval === "untrusted")
    return { ...notAllowed("All but a few commands need approval.", "approval_policy"), doubtful: true };
  const unseen = "Prefix rules do not apply to a line with a redirect, a variable, a glob or a group, so it runs.";
  return allowed(
    rulesApply || rulesFiles(stance.session).length === 0 ? "No prefix rule matches, so it runs." : unseen,
  );
}

function shellRuling(stance: Stance, command: string, call: ToolCall): Ruling {
  const { script, errors } = parseShell(command);
  const commands = simpleCommands(script);
  const plain = errors.length === 0 && commands.every(isPlain) && !script.commands.some(({ background }) => background);
  const rulings = commands.map((one) => commandRuling(stance, valuesOf(one), plain));
  const escalates = call.input.sandbox_permissions === "require_escalated";
  const isNeverAsked = stance.approval === "never";
  // With no sandbox there is nothing to leave, but an older client refuses the request all the same.
  const isHeld =
    stance.sandbox === NO_SANDBOX
      ? isNeverAsked && isInstalledBefore(stance.session.host, "codex", "0.177.4")
      : isNeverAsked || !rulings.every(({ at }) => at);
  if (escalates && isHeld)
    rulings.push(
      needsApproval(stance, {
        ...notAllowed("It asks to run outside the sandbox.", "leaving the sandbox"),
        rung: "sandbox",
      }),
    );
  // An allow rule has the last word only when every command has one.
  const ruling = firmest(
    rulings.toSorted((a, b) => Number(a.answer === "allow" && !!a.at) - Number(b.answer === "allow" && !!b.at)),
  );
  const isPartial = rulesFiles(stance.session).some(({ value }) => value.isPartial);
  return ruling
    ? { ...ruling, doubtful: ruling.doubtful || (isPartial && ruling.answer !== "deny") }
    : allowed("It runs nothing.");
}

function rulingFor(stance: Stance, call: ToolCall): Ruling {
  const { host, cwd } = stance.session;
  const actions = codexProtocol.actions(call);
  const changed = actions.flatMap((action) =>
    action.kind === "write" || action.kind === "delete" ? resolve(cwd, action.path) : [],
  );
  const closed = changed.find((path) => !mayWrite(stance, path));
  if (closed !== undefined) {
    const detail = `The sandbox does not let it write ${shortPath(closed, cwd, host.home)}.`;
    const ruling = bySetting("ask", `the ${stance.sandbox} sandbox`, detail, stance.sandboxAt, String(stance.sandbox));
    return needsApproval(stance, { ...ruling, rung: "sandbox" });
  }
  if (changed.length > 0) return allowed("The patch stays where Codex may write.");
  const shell = actions.find((action) => action.kind === "shell");
  if (shell) return shellRuling(stance, shell.command, call);
  if (call.tool === "view_image") return allowed("Codex reads any file unasked.");
  return { ...allowed(`Whether ${call.tool} is asked about depends on what its server says of it.`), doubtful: true };
}

function confinementOf(stance: Stance): Confinement {
  const { cwd, host } = stance.session;
  const step = (path: string): Step => ({
    rung: "sandbox",
    cause: { kind: "sandbox-stops", access: "write", path: shortPath(path, cwd, host.home) },
    at: stance.sandboxAt,
  });
  return { stops: (access, path) => (access === "write" && !mayWrite(stance, path) ? step(path) : undefined) };
}

export const codexFiles = (session: Session): ConfigFile[] => [
  ...codexSetup(session).config,
  ...hookFiles(session),
  ...rulesFiles(session),
];

const TYPED_INTO_PROCESS = free(
  "input to a running process",
  "Codex shows this text to no rule and no hook. The guard can only refuse to start a shell that would run it.",
);

export const codexDecide: Agent["decide"] = (session, call, outcomes) => {
  if (call.tool === "write_stdin") return { ...conclude(TYPED_INTO_PROCESS, [], outcomes), skipsHooks: true };
  const stance = stanceOf(session);
  const ruling = rulingFor(stance, call);
  const doubtful = ruling.doubtful || (stance.isCustom && !ruling.at);
  const distrust = "The folder is not trusted, so the project's configuration, rules and hooks do not count.";
  const notes: Step[] = codexSetup(session).isTrusted ? [] : [note(distrust)];
  const hooks = codexHooks(session, call, stance.approval === "never");
  const decision = conclude({ ...ruling, doubtful }, hooks, outcomes, [
    ...notes,
    ...brokenFiles("Codex", codexFiles(session)),
  ]);
  // A command that a rule allows runs outside the sandbox.
  const isConfined = call.tool !== "apply_patch" && ruling.answer === "allow" && !ruling.at && !stance.isCustom;
  return isConfined && stance.sandbox !== NO_SANDBOX ? { ...decision, confinement: confinementOf(stance) } : decision;
};
