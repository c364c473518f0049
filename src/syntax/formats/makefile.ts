import { plainText } from "../../host/text.ts";

/** One statement of a Makefile, with continued lines joined. Nothing in it is expanded. */
type MakeStatement = { readonly line: number } & (
  | { readonly kind: "recipe"; readonly text: string }
  | { readonly kind: "directive"; readonly keyword: string; readonly rest: string; readonly afterElse: boolean }
  | { readonly kind: "define"; readonly name: string; readonly body: readonly string[] }
  | MakeAssignment
  | { readonly kind: "export-all" }
  | { readonly kind: "rule"; readonly targets: string; readonly needs: string; readonly recipe?: string }
);

export interface MakeAssignment {
  readonly kind: "assignment";
  readonly name: string;
  /** What stands before the `=`. */
  readonly operator: string;
  readonly value: string;
  readonly exported: boolean;
}

const DIRECTIVE = /^(else\s+)?(ifn?eq|ifn?def|else|endif|[-s]?include|define)(?![\w.:-])\s*(.*)/;

function assignmentIn(text: string): MakeAssignment | undefined {
  const [, exported, name, operator = "", value = ""] =
    text.match(/^(?:override\s+)?(export\s+)?([\w.-]+)\s*([:?+!]*)=\s*(.*)$/) ?? [];
  return name === undefined ? undefined : { kind: "assignment", name, operator, value, exported: !!exported };
}

export function* makeStatements(source: string): Generator<MakeStatement> {
  const lines = plainText(source).split("\n");
  let hasRule = false;
  for (let at = 0; at < lines.length; at++) {
    const line = at + 1;
    while (lines[at]?.endsWith("\\") && at + 1 < lines.length) at++;
    const joined = lines
      .slice(line - 1, at + 1)
      .join("\n")
      .replace(/\\\n[ \t]*/g, "  ");
    if (joined.startsWith("\t") && hasRule) {
      yield { line, kind: "recipe", text: joined.slice(1) };
      continue;
    }
    const text = joined.replace(/(^|[^\\])#.*/, "$1").trim();
    const [, afterElse, keyword, rest = ""] = text.match(DIRECTIVE) ?? [];
    const [, targets, needs = "", recipe] = text.match(/^([^:]+)::?([^;]*)(?:;(.*))?$/) ?? [];
    // A variable may also be set for one target: `test: ENV = ci`.
    const assignment = assignmentIn(text) ?? assignmentIn(needs.trim());
    if (keyword === "define") {
      while (at < lines.length && lines[at]?.trim() !== "endef") at++;
      yield { line, kind: "define", name: rest.split(/\s/)[0] ?? "", body: lines.slice(line, at) };
    } else if (keyword) yield { line, kind: "directive", keyword, rest, afterElse: !!afterElse };
    else if (text === "export") yield { line, kind: "export-all" };
    else if (assignment) yield { line, ...assignment };
    else if (targets !== undefined) {
      hasRule = true;
      yield { line, kind: "rule", targets, needs, recipe };
    }
  }
}

/** The targets that are written out by name or with `%`, from every branch of each conditional. */
export function makeTargets(source: string): string[] {
  const names = [...makeStatements(source)].flatMap((one) => (one.kind === "rule" ? one.targets.split(/\s+/) : []));
  return [...new Set(names)].filter((name) => /^[\w.%/\\+-]+$/.test(name));
}
