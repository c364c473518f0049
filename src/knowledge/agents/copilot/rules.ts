import { type Host, readText } from "../../../host/host.ts";
import { memoize } from "../../../host/lazy.ts";
import { basename, join, resolve } from "../../../host/paths.ts";
import { walk } from "../../../host/walk.ts";
import { globMatcher, splitGlobs } from "../../../syntax/formats/glob.ts";
import { stringsOf } from "../../../syntax/formats/json.ts";
import type { Scope, SkippedFile } from "../context.ts";
import type { Session } from "../session.ts";
import { below, filesIn } from "../shared/config-file.ts";
import type { RuleFile } from "../shared/context-files.ts";
import { textOf, textsOf } from "../shared/payload.ts";
import { readRuleHeader, strayScope } from "../shared/rule-header.ts";
import { copilotFolders } from "./settings.ts";

export interface CopilotRule extends RuleFile {
  /** `excludeAgent` keeps it for code review. */
  readonly isExcluded: boolean;
}

const EVERYTHING = ["**", "**/*", "*"];
const SUFFIX = ".instructions.md";

/** A pattern with no slash is tested against the file's name. */
const matcher = memoize((written: string): ((path: string) => boolean) => {
  const negated = written.startsWith("!");
  const pattern = written
    .slice(negated ? 1 : 0)
    .replace(/^\.\//, "")
    .replace(/\*\*\/$/, "**")
    .replace(/\{([^{},]*)\}/g, "$1")
    .replaceAll("[!", "[^")
    .replace(/[()|]/g, "\\$&");
  const matches = globMatcher([pattern]);
  return (path) => matches(pattern.includes("/") ? path : basename(path)) !== negated;
});

function readRule(host: Host, path: string, scope: Scope, base: string): CopilotRule[] {
  const text = readText(host, path);
  if (text === undefined) return [];
  const header = readRuleHeader(text);
  const { fields, lineOf } = header;
  const key = fields.applyTo === undefined ? "paths" : "applyTo";
  const value = fields[key];
  const written = typeof value === "string" ? splitGlobs(value) : stringsOf(value);
  const patterns = written.length === 1 && EVERYTHING.includes(written[0] ?? "") ? [] : written;
  const isExcluded = textsOf(fields.excludeAgent).some((agent) => ["coding-agent", "cloud-agent"].includes(agent));
  const description = textOf(fields.description) ?? "";
  const strayKey = fields.paths ? undefined : strayScope(path, header, "applyTo", ["globs", "appliesTo"]);
  const at = { file: path, line: lineOf(key) };
  return [{ path, at, strayKey, scope, text, description, isExcluded, patterns, base, matcher }];
}

const isShown = (path: string): boolean => !basename(path).startsWith(".");

function rulesBelow(session: Session, folder: string | undefined, suffix: string, scope: Scope): CopilotRule[] {
  const paths = folder === undefined ? [] : [...walk(session.host, folder, { enter: isShown })];
  return paths
    .filter((path) => isShown(path) && path.toLowerCase().endsWith(suffix))
    .flatMap((path) => readRule(session.host, path, scope, copilotFolders(session).root));
}

/** Copilot reads Claude Code's rules too. Wherever they lie, their patterns start from the repository's root. */
export const rulesOfFolder = (session: Session, folder: string): CopilotRule[] => [
  ...rulesBelow(session, join(folder, ".github/instructions"), SUFFIX, "project"),
  ...rulesBelow(session, join(folder, ".claude/rules"), ".md", "project"),
];

/** Files that look meant as rules, and have the wrong name or lie beside the folder. */
export function misplacedRules({ host }: Session, root: string): SkippedFile[] {
  const folder = join(root, ".github/instructions");
  const misnamed = [...walk(host, folder)].filter(
    (path) => /\.mdc?$/.test(path) && !path.toLowerCase().endsWith(SUFFIX),
  );
  return [
    ...misnamed.map((path) => ({ path, reason: "file-type", why: `A rule must end in ${SUFFIX}.` })),
    ...filesIn(host, join(root, ".github"), SUFFIX).map((path) => ({
      path,
      reason: "misplaced",
      why: "A rule must lie in .github/instructions/.",
    })),
  ];
}

/** The rules known at the start. Those of the folders between the root and the start folder never are. */
export const copilotRules = memoize((session: Session): readonly CopilotRule[] => {
  const { user, root } = copilotFolders(session);
  const added = (session.host.env.COPILOT_CUSTOM_INSTRUCTIONS_DIRS ?? "").split(",").map((path) => path.trim());
  return [
    ...rulesBelow(session, below(user, "instructions"), SUFFIX, "user"),
    ...[...new Set([root, session.cwd])].flatMap((folder) => rulesOfFolder(session, folder)),
    ...added
      .filter(Boolean)
      .flatMap((path) => [resolve(session.cwd, path, ".github/instructions"), resolve(session.cwd, path)])
      .flatMap((folder) => rulesBelow(session, folder, SUFFIX, "user")),
  ];
});
