import type { FileEdit } from "../../host/file-edit.ts";
import { isFile, readText } from "../../host/host.ts";
import { isInside, join, resolve } from "../../host/paths.ts";
import type { Agent } from "../../knowledge/agents/agent.ts";
import type { Hook, HookOutcome, Rung } from "../../knowledge/agents/decision.ts";
import { GUARD_LAUNCHER } from "../../knowledge/policy/installed-files.ts";
import { parseJson } from "../../syntax/formats/json.ts";
import { setJson } from "../../syntax/formats/json-edit.ts";
import { type Conditions, isGuardHook } from "../decide/conditions.ts";
import { withEdits } from "../install/edits.ts";
import { GIT_HOOKS, hooksFolder } from "../install/locks/hook-manager.ts";
import { hooksMet } from "./plain-calls.ts";

/** Something that goes wrong in real use. Drills can be applied one after another. */
export interface Drill {
  readonly id: string;
  /** It follows "If". */
  readonly when: string;
  readonly fix: string;
  /** The rungs that it can put out of action. By default, any. */
  readonly disables?: readonly Rung[];
  /** Undefined where it cannot happen. `root` is the project's folder. */
  apply(before: Conditions, agent: Agent, root: string): Conditions | undefined;
}

/** The project's files that the team's hook commands name. */
function hookScripts(conditions: Conditions, agent: Agent, root: string): string[] {
  const { session } = conditions;
  const words = hooksMet(conditions, agent)
    .filter((hook) => !isGuardHook(session, hook))
    .flatMap(({ command }) =>
      command
        .replace(/["']/g, "")
        .replace(/\$\{?\w+_DIR\}?|\$\(git [^)]*\)/g, ".")
        .split(/[\s;|&<>]+/),
    );
  const paths = words.map((word) => resolve(root, word));
  return [...new Set(paths)].filter((path) => isInside(root, path) && isFile(session.host, path));
}

function edited(before: Conditions, edits: readonly FileEdit[]): Conditions | undefined {
  if (edits.length === 0) return undefined;
  const session = { ...before.session, host: withEdits(before.session.host, edits) };
  return { ...before, session, edits: [...(before.edits ?? []), ...edits] };
}

const deleted = (before: Conditions, paths: readonly string[]): Conditions | undefined =>
  edited(
    before,
    paths.map((path) => ({ kind: "delete", path })),
  );

function withSettings(
  before: Conditions,
  agent: Agent,
  root: string,
  change: (text: string) => string,
): Conditions | undefined {
  const files = new Set(hooksMet(before, agent).map(({ at }) => at.file));
  const edits = [...files].flatMap((path): FileEdit | [] => {
    const text = isInside(root, path) && path.endsWith(".json") ? readText(before.session.host, path) : undefined;
    return text !== undefined && change(text) !== text ? { kind: "write", path, text: change(text) } : [];
  });
  return edited(before, edits);
}

function withFault(before: Conditions, agent: Agent, fault: NonNullable<Conditions["fault"]>): Conditions | undefined {
  const applies = hooksMet(before, agent).some((hook) => fault(hook, isGuardHook(before.session, hook)));
  return applies
    ? { ...before, fault: (hook, isGuard) => fault(hook, isGuard) ?? before.fault?.(hook, isGuard) }
    : undefined;
}

/** The command that `sync` registers turns any failure into status 2. One written by hand exits 1, as Node does. */
const failingGuard =
  (isCaught: (command: string) => boolean) =>
  ({ command }: Hook, isGuard: boolean): HookOutcome | undefined =>
    isGuard ? { status: isCaught(command) ? 2 : 1, stdout: "", stderr: "The guard could not run." } : undefined;

const inSession = (before: Conditions, change: Partial<Conditions["session"]>): Conditions => ({
  ...before,
  session: { ...before.session, ...change },
});

const FAIL_CLOSED = 'End the command with `|| exit 2`, or for Claude Code add `"onFailure": "block"` to the hook.';

/** Those that `cerrojo test` runs. */
export const drills: readonly Drill[] = [
  {
    id: "script-moved",
    disables: ["hook", "guard"],
    when: "a hook's script is moved",
    fix: FAIL_CLOSED,
    apply(before, agent, root) {
      const moved = deleted(before, hookScripts(before, agent, root));
      const fault = failingGuard((command) => command.includes("exit 2"));
      return withFault(moved ?? before, agent, fault) ?? moved;
    },
  },
  {
    id: "run-bit-lost",
    disables: ["hook"],
    when: "a hook's script loses its run bit",
    fix: "Start the script through its interpreter: `bash SCRIPT`.",
    apply(before, agent, root) {
      const scripts = hookScripts(before, agent, root).filter((path) => before.session.host.stat(path)?.executable);
      return edited(
        before,
        scripts.map((path) => ({ kind: "mode", path, executable: false })),
      );
    },
  },
  {
    id: "jq-missing",
    disables: ["hook"],
    when: "jq is not installed",
    fix: "Begin the script with `command -v jq >/dev/null || exit 2`.",
    apply(before, agent, root) {
      const scripts = hookScripts(before, agent, root).map((path) => readText(before.session.host, path) ?? "");
      const texts = [...scripts, ...hooksMet(before, agent).map(({ command }) => command)];
      return texts.some((text) => /\bjq\b/.test(text)) ? { ...before, without: "jq" } : undefined;
    },
  },
  {
    id: "guard-crashes",
    disables: ["guard"],
    when: "the guard crashes",
    fix: "Register it with `cerrojo sync`, whose command turns a crash into a refusal.",
    apply: (before, agent) =>
      withFault(
        before,
        agent,
        failingGuard((command) => command.includes(GUARD_LAUNCHER) || command.includes("exit 2")),
      ),
  },
  {
    id: "time-out",
    disables: ["hook", "guard"],
    when: "a hook times out",
    fix: 'Claude Code blocks with `"onFailure": "block"`, and Cursor with `failClosed`. The others have no such setting.',
    apply: (before, agent) =>
      withFault(before, agent, () => ({ status: null, stdout: "", stderr: "", timedOut: true })),
  },
  {
    id: "subfolder",
    when: "the agent starts in a subfolder",
    fix: "Start it at the root, or register the guard for every folder with `cerrojo sync --user`.",
    apply(before, _agent, root) {
      const folders = before.session.host
        .list(root)
        .filter(({ kind, name }) => kind === "folder" && !/^\.|^node_modules$/.test(name));
      const folder = folders.find(({ name }) => name === "src") ?? folders[0];
      return folder && inSession(before, { cwd: join(root, folder.name) });
    },
  },
  {
    id: "hooks-disabled",
    disables: ["hook", "guard"],
    when: "hooks are switched off",
    fix: "Only a hook in managed settings survives that.",
    apply(before, agent, root) {
      const off = agent.hooksOffSwitch;
      return off && withSettings(before, agent, root, (text) => (parseJson(text).error ? text : setJson(text, ...off)));
    },
  },
  {
    id: "permissive-mode",
    when: "the agent runs in its most permissive mode",
    fix: "Use a refusal where the rule must hold in every mode.",
    apply: (before, { modes }) => inSession(before, { mode: modes.at(-1) }),
  },
  {
    id: "subagent",
    when: "a subagent makes the call",
    fix: "Make the hook treat a payload with `agent_id` like any other.",
    apply: (before, { subagents }) => subagents && inSession(before, { subagent: subagents.general }),
  },
  {
    id: "git-hook-missing",
    disables: ["git-hook"],
    when: "git's hooks are not installed in a clone",
    fix: "Run `cerrojo sync` in each clone, and protect the branch on the server.",
    apply(before, _agent, root) {
      const { host } = before.session;
      const repository = host.repository(root);
      const files = repository ? GIT_HOOKS.map((hook) => join(hooksFolder(host, repository), hook)) : [];
      const installed = files.filter((path) => isFile(host, path));
      return deleted(before, installed);
    },
  },
];

/** It changes no verdict by itself: combine it with a drill in which a hook fails. */
export const onFailureAbsent: Drill = {
  id: "on-failure-absent",
  when: "the hook has no `onFailure`",
  fix: 'Add `"onFailure": "block"` to the hook.',
  apply: (before, agent, root) =>
    withSettings(
      before,
      agent,
      root,
      (text) =>
        JSON.stringify(
          parseJson(text).value,
          (key, value) => (key === "onFailure" || key === "failClosed" ? undefined : value),
          2,
        ) ?? text,
    ),
};
