import { memoize } from "../../../../host/lazy.ts";
import type { KeyPath, Place } from "../../../../syntax/formats/place.ts";
import type { Markdown } from "../../../../syntax/markdown/markdown.ts";
import type { Scope } from "../../context.ts";
import type { Session } from "../../session.ts";
import type { Handler } from "../../shared/handlers.ts";
import { says } from "../messages.ts";
import { isTrusted } from "../settings/client-state.ts";
import { placeIn, type SettingsFile, setting, settingsFiles, settingValues } from "../settings/files.ts";
import { droppedWith, type Suspension, UNTRUSTED } from "../settings/standing.ts";
import { isOlderClient } from "../versions.ts";
import { type HandlerConfig, type HookProblem, readHooks } from "./config.ts";

/** Where a `hooks` value stands. */
export interface HookSource {
  readonly kind: "settings" | "subagent" | "skill" | "plugin";
  readonly scope: Scope;
  /** The place of a path that starts at the `hooks` value. */
  placeOf(path: KeyPath): Place;
  /** For `settings`. */
  readonly file?: SettingsFile;
  /** For `plugin`: what `CLAUDE_PLUGIN_ROOT` is. */
  readonly pluginRoot?: string;
}

export interface ClaudeHandler extends Handler, HandlerConfig {
  readonly source: HookSource;
  /** Why it never runs in this session, whatever its matcher says. */
  readonly off?: Suspension;
}

export interface RegisteredHooks {
  readonly handlers: readonly ClaudeHandler[];
  readonly problems: readonly (HookProblem & { readonly at: Place; readonly source: HookSource })[];
}

export function hooksSuspension(
  session: Session,
  { kind, scope, file }: Omit<HookSource, "placeOf">,
): Suspension | undefined {
  if (file?.dropped) return droppedWith(file);
  // A project's shared settings cannot switch hooks back on, except in an older client.
  const disabled = settingValues(session, ["disableAllHooks"], scope === "managed" ? ["managed"] : undefined).find(
    (each) => each.value === true || each.file.scope !== "project" || isOlderClient(session),
  );
  if (disabled?.value === true)
    return { reason: "hooks-disabled", why: says.switchedOn("disableAllHooks"), cause: disabled.at };
  const managedOnly = setting(session, ["allowManagedHooksOnly"], ["managed"]);
  if (managedOnly?.value === true && scope !== "managed")
    return { reason: "managed-only", why: says.switchedOn("allowManagedHooksOnly"), cause: managedOnly.at };
  if (session.ownRuntime && session.untrusted && (scope === "project" || scope === "local")) return UNTRUSTED;
  return kind === "subagent" && scope === "project" && !isTrusted(session) ? UNTRUSTED : undefined;
}

/** The handlers of one `hooks` value, as they stand in this session. */
export function registerHooks(session: Session, hooks: unknown, source: HookSource): RegisteredHooks {
  const { handlers, problems } = readHooks(hooks);
  const off = handlers.length > 0 ? hooksSuspension(session, source) : undefined;
  return {
    handlers: handlers.map((config) => {
      const at = source.placeOf([...config.path, "command"]);
      return { ...config, id: `${at.file}#${config.path.join("/")}`, at, source, off };
    }),
    problems: problems.map((problem) => ({ ...problem, at: source.placeOf(problem.path), source })),
  };
}

export const hooksOfFile = (session: Session, file: SettingsFile): RegisteredHooks =>
  registerHooks(session, file.value.hooks, {
    kind: "settings",
    scope: file.scope,
    file,
    placeOf: (path) => placeIn(file, ["hooks", ...path]),
  });

/** The hooks in the frontmatter of a skill or a subagent. */
export const hooksOfMarkdown = (
  session: Session,
  { path: file, markdown }: { readonly path: string; readonly markdown: Markdown },
  source: Omit<HookSource, "placeOf">,
): RegisteredHooks =>
  registerHooks(session, markdown.frontmatter.fields.hooks, {
    ...source,
    placeOf: (path) => ({ file, line: markdown.frontmatter.lineOf(["hooks", ...path]) }),
  });

export const joinHooks = (each: readonly RegisteredHooks[]): RegisteredHooks => ({
  handlers: each.flatMap(({ handlers }) => handlers),
  problems: each.flatMap(({ problems }) => problems),
});

/** Every handler of every event in the session's settings files, those that are off too. */
export const settingsHooks = memoize((session: Session) =>
  joinHooks(settingsFiles(session).map((file) => hooksOfFile(session, file))),
);
