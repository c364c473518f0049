import { homeOf } from "../../../../host/home.ts";
import { memoize } from "../../../../host/lazy.ts";
import { pathAndTargets } from "../../../../host/link-targets.ts";
import { dirname, MAX_PATH_LENGTH, relative } from "../../../../host/paths.ts";
import type { Scope } from "../../context.ts";
import type { Answer } from "../../decision.ts";
import type { Session } from "../../session.ts";
import { ruleMatcher } from "../rules.ts";
import { userFolder } from "../settings/folders.ts";
import { workingFolders } from "./folders.ts";
import { namesTool, type ParsedRule } from "./rule.ts";
import { type PermissionRule, rulesInForce } from "./rules.ts";

/** A path pattern as a gitignore line, with the folders that it is tried from. */
interface AnchoredPattern {
  readonly bases: readonly string[];
  readonly line: string;
  readonly negated: boolean;
}

export function anchorPattern(session: Session, { pattern = "", list }: ParsedRule, scope: Scope): AnchoredPattern {
  const negated = pattern.startsWith("!");
  const text = negated ? pattern.slice(1) : pattern;
  // `dir/**` covers the folder itself too.
  const from = (bases: readonly string[], line: string): AnchoredPattern => ({
    bases,
    line: line.replace(/\/{2,}/g, "/").replace(/(?<=.)\/\*\*$/, ""),
    negated,
  });
  // On Windows, `//c/Users` names a drive.
  const drive = session.host.system === "windows" && /^\/\/([a-z]):?\//i.exec(text);
  if (drive) return from([`/${drive[1]?.toUpperCase()}:`], text.slice(drive[0].length - 1));
  if (text.startsWith("//")) return from(["/"], text.slice(1));
  if (text.startsWith("~/")) return from([homeOf(session.host)], text.slice(1));
  if (text.startsWith("/")) return from([(scope === "user" && userFolder(session)) || session.cwd], text);
  const line = text.replace(/^\.\//, "").replace(/^#/, "\\#");
  if (list !== "allow") return from(workingFolders(session), line);
  return from([session.cwd], /^[^/*]+\/\*\*$/.test(line) ? `/${line}` : line);
}

const matcherFor = memoize((line: string) => ruleMatcher([line]));

export const patternCovers = ({ bases, line }: AnchoredPattern, path: string): boolean =>
  path.length <= MAX_PATH_LENGTH && bases.some((base) => matcherFor(line)(relative(base, path)));

function ruleAt(session: Session, rules: readonly PermissionRule[], path: string): PermissionRule | undefined {
  let found: PermissionRule[] = [];
  for (const rule of rules) {
    const anchored = anchorPattern(session, rule, rule.file.scope);
    if (!patternCovers(anchored, path)) continue;
    // As in gitignore, nothing can be taken out of a folder that is itself covered.
    const stays = (earlier: PermissionRule): boolean =>
      earlier.file !== rule.file || patternCovers(anchorPattern(session, earlier, earlier.file.scope), dirname(path));
    found = anchored.negated ? found.filter(stays) : [...found, rule];
  }
  return found[0];
}

/** The first rule that covers an absolute path. All are of one list. An allow rule must cover a link's target too. */
export function pathRuleAmong(
  session: Session,
  rules: readonly PermissionRule[],
  path: string,
): PermissionRule | undefined {
  if (rules.length === 0) return undefined;
  const each = pathAndTargets(session.host, path).map((spelling) => ruleAt(session, rules, spelling));
  return rules[0]?.list === "allow" && each.includes(undefined) ? undefined : each.find(Boolean);
}

export function pathRule(
  session: Session,
  list: Answer,
  tool: "Read" | "Edit",
  path: string,
): PermissionRule | undefined {
  const rules = rulesInForce(session)[list].filter((rule) => rule.tool === tool && rule.pattern !== undefined);
  return pathRuleAmong(session, rules, path);
}

/** The rule that keeps the Read tool from an absolute path. */
export const readDeniedBy = (session: Session, path: string): PermissionRule | undefined =>
  rulesInForce(session).deny.find(({ tool, pattern }) => pattern === undefined && namesTool(tool, "Read")) ??
  pathRule(session, "deny", "Read", path);
