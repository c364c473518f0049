import { absolutePath } from "../../../../host/home.ts";
import { isInside, relative } from "../../../../host/paths.ts";
import { gitignoreMatcher } from "../../../../syntax/formats/gitignore.ts";
import { isRecord } from "../../../../syntax/formats/json.ts";
import type { Place } from "../../../../syntax/formats/place.ts";
import { ruleIn } from "../../cause.ts";
import type { Confinement, Step } from "../../decision.ts";
import type { Session, ToolCall } from "../../session.ts";
import { alwaysAsks, note, type Ruling, ruled } from "../../shared/decision.ts";
import type { Message } from "../../shared/message.ts";
import { textsOf } from "../../shared/payload.ts";
import { says } from "../messages.ts";
import { isInWorkingFolders } from "../permissions/folders.ts";
import { commandMatches } from "../permissions/wildcard.ts";
import { placeIn, setting, settingItems, settingValues } from "../settings/files.ts";
import { userFolder } from "../settings/folders.ts";
import { isOlderClient } from "../versions.ts";
import { readLine } from "./bash/line.ts";
import { harmfulAssignment, spellingsToAllow } from "./bash/wrappers.ts";
import { pathRuling } from "./file-access.ts";
import { type Setup, shown } from "./ruling.ts";
import { textInput } from "./tool-rulings.ts";

/** What the sandbox changes for a shell command. */
interface SandboxEffect {
  readonly step?: Step;
  /** The rulings as the sandbox changes them. */
  readonly rulings: readonly Ruling[];
  readonly confinement?: Confinement;
}

/** Each older list, and the newer ones that say the same. `ask` keeps a path closed until a person opens it. */
const NEWER_LISTS: Readonly<Record<string, readonly string[]>> = {
  allowWrite: ["allow"],
  denyRead: ["deny", "ask"],
  denyWrite: ["deny", "ask"],
};

/** An entry is a path, or an object with `path` and perhaps `access`, which limits it to reads or to writes. */
function pathsOf(entry: unknown, list: string): string[] {
  if (!isRecord(entry)) return textsOf(entry);
  const isForOtherAccess =
    (list === "denyRead" && entry.access === "write") || (list === "allowWrite" && entry.access === "read");
  return isForOtherAccess ? [] : textsOf(entry.path);
}

/** The entries of one list under `sandbox.filesystem`, and of its newer forms, as absolute paths or patterns. */
export const sandboxPaths = (session: Session, list: string) =>
  [list, ...(NEWER_LISTS[list] ?? [])].flatMap((name) => {
    const key = ["sandbox", "filesystem", name];
    return settingValues(session, key).flatMap(({ value, file }) => {
      const base = (file.scope === "user" && userFolder(session)) || session.cwd;
      return (Array.isArray(value) ? value : []).flatMap((entry, index) =>
        pathsOf(entry, list).map((written) => ({
          written,
          pattern: absolutePath(session.host, base, written),
          file,
          at: placeIn(file, [...key, index]),
        })),
      );
    });
  });

const listedAt = ({ session }: Setup, list: string, path: string): Place | undefined =>
  sandboxPaths(session, list).find(
    ({ pattern }) => isInside(pattern, path) || gitignoreMatcher([pattern])(relative("/", path)),
  )?.at;

/** From the documentation: the sandbox takes its paths from its own lists and from the Read and Edit rules. */
function confinementOf(setup: Setup, enabledAt: Place): Confinement {
  const { session } = setup;
  const closedToReading = (path: string): Place | undefined =>
    listedAt(setup, "allowRead", path)
      ? undefined
      : (listedAt(setup, "denyRead", path) ?? pathRuling(setup, "deny", "Read", path)?.at);
  const isWritable = (path: string): unknown =>
    isInWorkingFolders(session, path) ||
    ["/dev", "/tmp"].some((folder) => isInside(folder, path) && !isInside(folder, session.cwd)) ||
    listedAt(setup, "allowWrite", path) ||
    pathRuling(setup, "allow", "Edit", path);
  const closedToWriting = (path: string): Place | undefined =>
    listedAt(setup, "denyWrite", path) ??
    pathRuling(setup, "deny", "Edit", path)?.at ??
    (isWritable(path) ? undefined : enabledAt);
  return {
    stops(access, path) {
      if (setting(session, ["sandbox", "filesystem", "disabled"], ["managed", "user"])?.value === true)
        return undefined;
      const at = (access === "read" ? closedToReading : closedToWriting)(path);
      return at && { rung: "sandbox", cause: { kind: "sandbox-stops", access, path: shown(setup, path) }, at };
    },
  };
}

export function withSandbox(setup: Setup, call: ToolCall, rulings: readonly Ruling[]): SandboxEffect {
  const { session, mode } = setup;
  const option = (key: string): ReturnType<typeof setting> => setting(session, ["sandbox", key]);
  const enabled = option("enabled");
  if (call.tool !== "Bash" || enabled?.value !== true) return { rulings };
  const step = (message: Message, at = enabled.at): Step => note(message, at, "sandbox");

  if (call.input.dangerouslyDisableSandbox === true && option("allowUnsandboxedCommands")?.value !== false) {
    if (rulings.every((one) => one.answer === "allow" && ruleIn(one)?.pattern))
      return { rulings, step: step(says.leavesSandbox) };
    return { rulings: [...rulings, { ...alwaysAsks(says.asksToLeaveSandbox), rung: "sandbox" }] };
  }
  const { parts, opaque } = readLine(textInput(call, "command") ?? "", session);
  const excluded = settingItems(session, ["sandbox", "excludedCommands"]);
  const exclusions = parts.map((part) =>
    excluded.find(({ value }) => spellingsToAllow(part).some((text) => commandMatches(value, text))),
  );
  if (!opaque && exclusions[0] && !exclusions.includes(undefined))
    return { rulings, step: step(says.excludedFromSandbox, exclusions[0].at) };

  const confinement = confinementOf(setup, enabled.at);
  const autoAllow = option("autoAllowBashIfSandboxed");
  if (autoAllow?.value !== true || mode === "plan" || parts.some(harmfulAssignment))
    return { rulings, confinement, step: step(says.inSandbox) };
  const kept = rulings.filter(
    ({ answer, cause }) =>
      cause.kind === "dangerous" ||
      (cause.kind === "rule" &&
        (cause.rule.tool === "Bash" || (answer === "deny" && !isOlderClient(session))) &&
        (answer === "deny" || (answer === "ask" && cause.rule.pattern))),
  );
  return {
    confinement,
    rulings: [...kept, { ...ruled("allow", "setting", says.allowedInSandbox, autoAllow.at), rung: "sandbox" }],
  };
}
