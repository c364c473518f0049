import { isFile, readText } from "../../../host/host.ts";
import { memoize } from "../../../host/lazy.ts";
import { join, resolve } from "../../../host/paths.ts";
import { hashOf } from "../../policy/guard-integrity.ts";
import { splitStamp } from "../../policy/guard-stamp.ts";
import { GUARD_PROGRAM, SPARE_GUARD } from "../../policy/installed-files.ts";
import { policyFiles } from "../../policy/load.ts";
import { registersGuard } from "../../policy/registration.ts";
import type { HookOutcome, HookReading } from "../decision.ts";
import { TOOL_HOOK_SECONDS } from "../locks.ts";
import type { Session, ToolCall } from "../session.ts";
import { pooled } from "../shared/config-file.ts";
import { failureOf, PLACEHOLDER_ID, type ToolHook } from "../shared/hooks.ts";
import type { Message } from "../shared/message.ts";
import { fieldsIn, textOf } from "../shared/payload.ts";
import { generationsOf, setupOf } from "./config.ts";
import type { Generation } from "./generation.ts";
import { says } from "./messages.ts";
import { pluginId } from "./plugin.ts";
import { matches } from "./rules.ts";

/** As our plugin reads the guard. */
function read(outcome: HookOutcome): HookReading {
  const [failure, reason] = [failureOf(outcome), textOf(fieldsIn(outcome.stdout)?.reason)];
  if (failure) return { answer: "deny", failure, failsClosed: true };
  return reason ? { answer: "deny", reason } : {};
}

function whyOff(session: Session, id: string): Message | undefined {
  const generations = generationsOf(session);
  if (generations.includes(1) && /^(?:1|true)$/i.test(session.host.env.OPENCODE_PURE ?? "")) return says.pure;
  const entries = generations.includes(2)
    ? ["plugin", "plugins"].flatMap((key) => pooled(setupOf(session)(2).settings, key))
    : [];
  const last = entries.findLast(({ text }) => matches(text.replace(/^-/, ""), id));
  return last?.text.startsWith("-") ? says.pluginDisabled(last.text) : undefined;
}

type Plugin = Omit<ToolHook, "launch"> & {
  readonly guard?: { readonly top: string; readonly args: readonly string[] };
};

function pluginAt(session: Session, path: string, isUsers: boolean): Plugin[] {
  const { host, cwd } = session;
  const text = readText(host, path) ?? "";
  const common = { id: path, at: { file: path, line: 1 }, read };
  const { hash, body } = splitStamp(text);
  // Any other plugin, and ours once it has been edited, can only be judged by running the client.
  if (!registersGuard(text) || hash !== hashOf(body))
    return /execute\.before|["']evaluate["']/.test(text)
      ? [{ ...common, command: `the plugin ${path.split("/").at(-1)}` }]
      : [];
  const top = resolve(path, isUsers ? "../../../.." : "../../..");
  if (isUsers && !isFile(host, join(top, GUARD_PROGRAM)) && policyFiles(host, cwd).length === 0) return [];
  const args = ["--agent", "opencode", ...(isUsers ? ["--user"] : [])];
  const command = `node ${isUsers ? "~/" : ""}${GUARD_PROGRAM} ${args.join(" ")}${isUsers ? "" : ` || node .git/${SPARE_GUARD}/guard.cjs`}`;
  return [{ ...common, command, guard: { top, args }, off: whyOff(session, pluginId(isUsers)) }];
}

const pluginsOf = memoize((session: Session) =>
  memoize((generation: Generation): Plugin[] => {
    const { folders, userFolder } = setupOf(session)(generation);
    return folders.flatMap((folder) =>
      ["plugin", "plugins"].flatMap((name) =>
        session.host
          .list(join(folder, name))
          .filter((entry) => /\.[jt]s$/.test(entry.name))
          .flatMap((entry) => pluginAt(session, join(folder, name, entry.name), folder === userFolder)),
      ),
    );
  }),
);

/** The plugins in files that can refuse a call. Those from npm are not seen. */
export function opencodeHooks(session: Session, { tool, input }: ToolCall, generation: Generation): ToolHook[] {
  const payload = {
    client: "opencode",
    cwd: session.cwd,
    session_id: PLACEHOLDER_ID,
    tool_name: tool,
    tool_input: input,
  };
  return pluginsOf(session)(generation).map(({ guard, ...hook }) => ({
    ...hook,
    launch: guard && {
      argv: ["node", join(guard.top, GUARD_PROGRAM), ...guard.args],
      ...{ cwd: guard.top, env: {}, stdin: JSON.stringify(payload), timeoutMs: TOOL_HOOK_SECONDS * 1000 },
    },
  }));
}
