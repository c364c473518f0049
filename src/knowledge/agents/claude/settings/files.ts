import { memoize } from "../../../../host/lazy.ts";
import { join } from "../../../../host/paths.ts";
import { type JsonDocument, parseJson, valueAt } from "../../../../syntax/formats/json.ts";
import type { KeyPath, Place } from "../../../../syntax/formats/place.ts";
import { fieldsOf } from "../../../../syntax/formats/record.ts";
import type { Scope } from "../../context.ts";
import type { Session } from "../../session.ts";
import type { Setting } from "../../shared/config-file.ts";
import { managedFolder, userFolder } from "./folders.ts";
import { type SettingsProblem, settingsProblems } from "./problems.ts";

export interface SettingsFile {
  readonly scope: Scope;
  readonly path: string;
  readonly document: JsonDocument;
  /** What could be read of it, even when it is dropped. */
  readonly value: Readonly<Record<string, unknown>>;
  readonly problems: readonly SettingsProblem[];
  /** Why the client ignores the whole file. With a managed file that is not JSON, it makes no call at all. */
  readonly dropped?: SettingsProblem;
}

export type ClaudeSetting = Omit<Setting, "scope"> & { readonly file: SettingsFile };

/** Whether `--setting-sources` leaves this scope in. */
export const usesSource = (session: Session, scope: Scope): boolean =>
  scope === "managed" || (session.settingSources?.includes(scope) ?? true);

/** Any file, read as the client would read it in that scope. Undefined when it does not exist. */
export function readSettingsFile({ host }: Session, scope: Scope, path: string): SettingsFile | undefined {
  const content = host.read(path);
  if ("problem" in content && content.problem === "missing") return undefined;
  const document = parseJson("text" in content ? content.text : "");
  const problems: SettingsProblem[] =
    "text" in content
      ? settingsProblems(document)
      : [{ kind: "unreadable", line: 1, path: [], why: `it cannot be read (${content.problem.replaceAll("-", " ")})` }];
  // A managed file loses only the key that is wrong.
  const dropped = problems.find((problem) => scope !== "managed" || problem.path.length === 0);
  return { scope, path, document, value: fieldsOf(document.value), problems, dropped };
}

function candidates(session: Session): [Scope, string][] {
  const { host, cwd } = session;
  const [managed, user] = [managedFolder(session), userFolder(session)];
  const dropIns = host
    .list(join(managed, "managed-settings.d"))
    .filter(({ name }) => name.endsWith(".json") && !name.startsWith("."))
    .map(({ name }) => join(managed, "managed-settings.d", name));
  const localFolders = new Set([host.repository(cwd)?.root ?? cwd, cwd]);
  const inScope = (scope: Scope, paths: string[]): [Scope, string][] => paths.map((path) => [scope, path]);
  return [
    ...inScope("managed", [...dropIns.reverse(), join(managed, "managed-settings.json")]),
    ...inScope(
      "local",
      [...localFolders].map((folder) => join(folder, ".claude/settings.local.json")),
    ),
    ...inScope("project", user === join(cwd, ".claude") ? [] : [join(cwd, ".claude/settings.json")]),
    ...inScope("user", user ? [join(user, "settings.json")] : []),
  ];
}

/** The files that exist, dropped ones too. The one whose value wins comes first. */
export const settingsFiles: (session: Session) => readonly SettingsFile[] = memoize((session: Session) => {
  if (session.origin) return settingsFiles(session.origin);
  return candidates(session)
    .filter(([scope]) => usesSource(session, scope))
    .flatMap(([scope, path]) => readSettingsFile(session, scope, path) ?? []);
});

export const placeIn = (file: SettingsFile, path: KeyPath): Place => ({
  file: file.path,
  line: file.document.lineOf(path),
});

/** What each file that counts says for a key, the winner first. */
export function settingValues(session: Session, path: KeyPath, scopes?: readonly Scope[]): ClaudeSetting[] {
  return settingsFiles(session).flatMap((file) => {
    const value = valueAt(file.value, path);
    const isRejected = file.problems.some((problem) => problem.path.join(".") === path.join("."));
    if (value === undefined || file.dropped || isRejected || !(scopes?.includes(file.scope) ?? true)) return [];
    return { value, file, at: placeIn(file, path) };
  });
}

export const setting = (session: Session, path: KeyPath, scopes?: readonly Scope[]): ClaudeSetting | undefined =>
  settingValues(session, path, scopes)[0];

/** The strings of a list that the client pools from every file. */
export function settingItems(
  session: Session,
  path: KeyPath,
  scopes?: readonly Scope[],
): (ClaudeSetting & { readonly value: string })[] {
  return settingValues(session, path, scopes).flatMap(({ value, file }) =>
    (Array.isArray(value) ? value : []).flatMap((item, index) =>
      typeof item === "string" ? { value: item, file, at: placeIn(file, [...path, index]) } : [],
    ),
  );
}
