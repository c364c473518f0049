import { defineCheck } from "../../../../../analysis/checks/check.ts";
import { withHook } from "../../../../../analysis/checks/examples.ts";
import { instructionPaths } from "../../../../../analysis/checks/instruction-files.ts";
import type { Project } from "../../../../../analysis/checks/project.ts";
import { readText } from "../../../../../host/host.ts";
import { join } from "../../../../../host/paths.ts";
import { parseJson, valueAt } from "../../../../../syntax/formats/json.ts";
import { type Place, startOf } from "../../../../../syntax/formats/place.ts";
import { installedClient, isBefore } from "../../../installed.ts";
import { words } from "../../../shared/words.ts";
import { claude } from "../../index.ts";
import { setting } from "../../settings/files.ts";
import { configuredHooks, placeInEntry, placeInHandler, plugins } from "../hooks/configured.ts";

const PACKAGE = "@anthropic-ai/claude-code";

/** From the client's changelog. */
const EVENT_SINCE: ReadonlyMap<string, string> = new Map(
  Object.entries({
    "2.0.43": "SubagentStart",
    "2.0.45": "PermissionRequest",
    "2.1.10": "Setup",
    "2.1.33": "TeammateIdle TaskCompleted",
    "2.1.49": "ConfigChange",
    "2.1.50": "WorktreeCreate WorktreeRemove",
    "2.1.69": "InstructionsLoaded",
    "2.1.76": "PostCompact Elicitation ElicitationResult",
    "2.1.78": "StopFailure",
    "2.1.83": "CwdChanged FileChanged",
    "2.1.84": "TaskCreated",
    "2.1.89": "PermissionDenied",
    "2.1.152": "MessageDisplay",
    "2.1.219": "DirectoryAdded",
  }).flatMap(([version, events]) => words(events).map((event) => [event, version] as const)),
);

function* featuresUsed(project: Project): Generator<[feature: string, since: string, at: Place]> {
  for (const handler of configuredHooks(project).handlers) {
    const { event, source, at } = handler;
    const since = EVENT_SINCE.get(event);
    if (since) yield [`The event ${event}`, since, source.placeOf([event])];
    if (source.kind === "skill" || source.kind === "subagent") yield ["A hook in frontmatter", "2.1.0", at];
    if (handler.type === "http") yield ["An http hook", "2.1.63", at];
    if (handler.if) yield ["A hook's `if`", "2.1.85", placeInHandler(handler, "if")];
    if (handler.args) yield ["A hook's `args`", "2.1.139", placeInHandler(handler, "args")];
    if (/^[\w ]+,/.test(handler.matcher ?? ""))
      yield ["A comma in a matcher", "2.1.191", placeInEntry(handler, "matcher")];
  }
  for (const { modules } of plugins(project)) if (modules) yield ["A mod", "2.1.287", modules];
  const rule = instructionPaths(project).find(({ kind, agent }) => kind === "rule" && agent === "claude");
  if (rule) yield ["The folder .claude/rules", "2.0.64", startOf(rule.path)];
}

/** Each client version that this project or machine is pinned to, with a phrase that says where. */
function* versionsInUse({ host, root, session, machine }: Project): Generator<[version: unknown, whose: string]> {
  const manifest = readText(host, join(root, "package.json"));
  for (const section of manifest?.includes(PACKAGE) ? ["dependencies", "devDependencies"] : []) {
    yield [valueAt(parseJson(manifest ?? "").value, [section, PACKAGE]), "package.json pins"];
  }
  for (const name of [".tool-versions", "mise.toml", ".mise.toml"]) {
    const pin = /^"?(?:claude|claude-code|npm:@anthropic-ai\/claude-code)"?[ =]+"?([\d.]+)/m.exec(
      readText(host, join(root, name)) ?? "",
    );
    yield [pin?.[1], `${name} pins`];
  }
  yield [setting(session, ["requiredMaximumVersion"], ["managed"])?.value, "the managed settings allow at most"];
  if (machine) yield [installedClient(host, claude)?.version, "this machine has"];
}

const pinning = (version: string) => ({ "package.json": JSON.stringify({ devDependencies: { [PACKAGE]: version } }) });
const narrowed = { if: "Bash(git push *)" };

export const clientTooOld = defineCheck({
  code: "client-too-old",
  severity: "warning",
  what: "The configuration uses a feature that is newer than the Claude Code that the project pins or, with `--machine`, that is installed.",
  why: "That client skips the feature, or rejects the file that uses it.",
  fix: "Upgrade the client, or do without the feature.",
  *find(project) {
    for (const [version, whose] of versionsInUse(project)) {
      if (typeof version !== "string" || !/^\d+\.\d+\.\d+$/.test(version)) continue;
      for (const [feature, since, at] of featuresUsed(project)) {
        if (!isBefore(version, since)) continue;
        const message = `${feature} needs Claude Code ${since}, and ${whose} ${version}.`;
        yield { at, message, fix: "upgrade Claude Code.", cause: whose };
      }
    }
  },
  fires: {
    "pinned in package.json": withHook("true", { handler: narrowed, files: pinning("2.1.9") }),
    "pinned with mise": withHook("true", {
      event: "PostCompact",
      files: { "mise.toml": '[tools]\nclaude = "2.0.70"\n' },
    }),
  },
  quiet: {
    "new enough": withHook("true", { handler: narrowed, files: pinning("2.1.100") }),
    "a range": withHook("true", { handler: narrowed, files: pinning("^2.0.0") }),
  },
});
