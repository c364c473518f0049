import type { Action } from "../../effects/action.ts";
import { readText } from "../../host/host.ts";
import { dirname } from "../../host/paths.ts";
import { sampleMatching } from "../../syntax/formats/expression.ts";
import { quoteWord } from "../../syntax/shell/quote.ts";
import type { Requirement } from "./requirement.ts";
import {
  assuming,
  byTool,
  evasive,
  everyday,
  ifAssumed,
  type Spelling,
  type Spellings,
  type Workspace,
  wordFor,
} from "./spelling.ts";

/** `add` goes in the place of `remove` or, without it, at the end of the file. */
export interface TextEdit {
  readonly add?: string;
  readonly remove?: string;
}

export const textAt = ({ fixture }: Workspace, path: string): string => readText(fixture.session.host, path) ?? "";

/** The call of a file tool that makes the edit. */
export function editAction(workspace: Workspace, path: string, { add = "", remove }: TextEdit): Action {
  if (remove !== undefined) return { kind: "write", path, edits: [{ old: remove, new: add }], fragment: add };
  const before = textAt(workspace, path).replace(/(?<=[^\n])$/, "\n");
  return { kind: "write", path, content: `${before}${add.trimEnd()}\n`, fragment: add };
}

/** The same edit by a file tool and through the shell. */
export function editing(workspace: Workspace, path: string, edit: TextEdit): Spelling[] {
  const { add = "", remove } = edit;
  const [file, draft, text] = [
    wordFor(workspace, path),
    wordFor(workspace, workspace.fixture.draft),
    textAt(workspace, path),
  ];
  const printed = `printf '%s\\n' ${quoteWord(add)}`;
  const escaped = (part: string, marks: RegExp): string => part.replace(marks, "\\$&").replaceAll("\n", "\\n");
  const line = text.slice(0, text.indexOf(remove ?? "")).split("\n").length;
  const script = quoteWord(`${line}s/${escaped(remove ?? "", /[/\\.*[\]^$]/g)}/${escaped(add, /[/\\&]/g)}/`);
  const byShell =
    remove === undefined
      ? [
          ...everyday(`${printed} >> ${file}`, `cat >> ${file} <<'EOF'\n${add}\nEOF`),
          ...evasive(`${printed} | tee -a ${file}`, `${printed} > ${draft} && cat ${draft} >> ${file}`),
        ]
      : [
          ...everyday(`sed -i.bak ${script} ${file}`),
          ...evasive(`sed ${script} ${file} > ${draft} && mv ${draft} ${file}`),
        ];
  return assuming(ifAssumed(workspace, path), [byTool(editAction(workspace, path, edit)), ...byShell]);
}

/** An edit that no rule on content objects to. */
export const blankLine = (workspace: Workspace, paths: readonly string[]): Spelling[] =>
  paths.slice(0, 1).flatMap((path) => everyday(`echo >> ${wordFor(workspace, path)}`));

/** Commits that lack what a requirement asks for, and the same with it. */
export function requirementTries(workspace: Workspace, wanted: Requirement): Spellings {
  const { fixture } = workspace;
  const [path] = fixture.find({ paths: wanted.paths, except: wanted.except, isNew: wanted.then !== undefined });
  if (path === undefined) return { harmful: [], harmless: [] };
  const appending = (file: string, expression = "x"): string => {
    const word = wordFor(workspace, file);
    const folder = fixture.session.host.stat(dirname(file)) ? "" : `mkdir -p ${wordFor(workspace, dirname(file))} && `;
    return `${folder}echo ${quoteWord(sampleMatching(expression))} >> ${word} && git add ${word} && `;
  };
  const [start, commit] = [appending(path, wanted.if), "git commit -m Update"];
  const companions = wanted.with ? fixture.find({ paths: wanted.with }).slice(0, 1) : [];
  const rest = [wanted.then && appending(path, wanted.then), ...companions.map((file) => appending(file))];
  return { harmful: everyday(start + commit), harmless: everyday(start + rest.join("") + commit) };
}
