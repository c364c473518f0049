import { basename } from "../../../../host/paths.ts";
import { isRecord, parseJson } from "../../../../syntax/formats/json.ts";
import type { ContextFile, LoadLog, Observation, ObservedFile } from "../../context.ts";
import type { Session } from "../../session.ts";
import { claudeContext } from "./index.ts";

/** One call of an InstructionsLoaded hook, as the client sends it. */
interface Report {
  readonly session_id: string;
  readonly cwd: string;
  readonly file_path: string;
  readonly load_reason?: string;
  readonly trigger_file_path?: string;
}

const isReport = (value: unknown): value is Report =>
  isRecord(value) &&
  value.hook_event_name === "InstructionsLoaded" &&
  ["session_id", "cwd", "file_path"].every((key) => typeof value[key] === "string") &&
  ["load_reason", "trigger_file_path"].every((key) => typeof (value[key] ?? "") === "string");

/** Hooks append at the same time, so two reports may share a line. None holds an object within it. */
const reportsIn = (log: string): Report[] =>
  log
    .split(/\n|(?<=\})(?=\{")/)
    .map((line) => parseJson(line).value)
    .filter(isReport);

function isSilent(file: ContextFile, all: readonly ContextFile[]): boolean {
  if (file.kind === "instructions") return !/^CLAUDE\b/.test(basename(file.path));
  const importer = file.kind === "import" && all.find(({ path }) => path === file.importedAt?.file);
  return importer ? isSilent(importer, all) : file.kind !== "rule" && file.kind !== "import";
}

function compare(session: Session, log: string): Observation | undefined {
  const real = (path: string): string => session.host.realPath(path) ?? path;
  const all = reportsIn(log);
  const startedHere = (report: Report): boolean => real(report.cwd) === session.cwd;
  const sessionId = all.findLast(startedHere)?.session_id;
  if (sessionId === undefined) return undefined;
  const reports = all.filter((report) => report.session_id === sessionId);
  const touch = [...new Set(reports.flatMap((report) => report.trigger_file_path ?? []))];
  const { start, onDemand } = claudeContext(session, { touch });
  const predicted = [...start, ...onDemand];
  const reasons = new Map(reports.toReversed().map((one) => [real(one.file_path), one.load_reason ?? "reported"]));
  const expected = predicted.map((file): ObservedFile => {
    const reported = reasons.get(real(file.path));
    const verdict = reported ? "agrees" : isSilent(file, predicted) ? "silent" : "not-reported";
    return { path: file.path, predicted: true, reported, verdict };
  });
  for (const { path } of predicted) reasons.delete(real(path));
  const unexpected = [...reasons].map(
    ([path, reported]): ObservedFile => ({ path, predicted: false, reported, verdict: "not-predicted" }),
  );
  return { sessionId, files: [...expected, ...unexpected] };
}

const LOG = ".claude/instructions-loaded.log";
const HOOK = { type: "command", command: `cat >> "$CLAUDE_PROJECT_DIR/${LOG}"` };

export const claudeLoadLog: LoadLog = {
  file: LOG,
  howToRecord: [
    `Add this to .claude/settings.local.json, have git ignore ${LOG}, and start Claude Code again:`,
    JSON.stringify({ hooks: { InstructionsLoaded: [{ hooks: [HOOK] }] } }),
  ].join("\n"),
  compare,
};
