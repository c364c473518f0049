// The one-line programs of awk and Perl that filter, insert or substitute lines, as scripts for `sed -E -n`.

const PATTERN = String.raw`\/(?:\\.|[^\\/\n])+\/`;
const TEXT = String.raw`(?:\\[nt"\\]|[^"\\])*`;

/** Translates each statement in turn. Undefined unless all of the program is such statements. */
function translated(
  program: string,
  statement: RegExp,
  asSed: (parts: Readonly<Record<string, string | undefined>>) => string | undefined,
): string | undefined {
  const statements = [...program.trim().matchAll(statement)];
  const commands = statements.map(({ groups = {} }) => asSed(groups));
  const isWhole = statements.map(([text]) => text).join("") === program.trim();
  return isWhole && commands.length > 0 && !commands.includes(undefined) ? commands.join("\n") : undefined;
}

const AWK_RULE = new RegExp(
  String.raw`(?=\S)(?:(?<not>!)?(?<pattern>${PATTERN})|NR *(?<compare>==|!=|>) *(?<line>\d+)|1)? *(?:\{(?<action>(?:"${TEXT}"|${PATTERN}|[^{}"/])*)\}|(?=;|\n|$))[\s;]*`,
  "gy",
);
const AWK_STATEMENT = new RegExp(
  String.raw`(?:(?<skips>next)|print *"(?<text>${TEXT})"|print(?: *\$0|\(\$0\))?|(?<all>g)?sub\((?<from>${PATTERN}), *"(?<to>${TEXT})"\))\s*(?:[;\n]\s*|$)`,
  "gy",
);

export const awkAsSed = (program: string): string | undefined =>
  translated(program, AWK_RULE, ({ not = "", pattern, compare = "", line, action = "print" }) => {
    const lines = { "==": line, "!=": `${line}!`, ">": `${Number(line) + 1},$` }[compare];
    const commands = translated(action, AWK_STATEMENT, ({ skips, text, all = "", from, to = "" }) => {
      if (from) return `s${from}${to.replaceAll("/", "\\/")}/${all}`;
      return skips ? "d" : text === undefined ? "p" : `i\\\n${text}`;
    });
    return commands && `${pattern ? pattern + not : (lines ?? "")}{\n${commands}\n}`;
  });

const PERL_STATEMENT = new RegExp(
  String.raw`(?:(?<skips>next)|print *"(?<text>${TEXT})\\n"|print(?: *\$_|\(\$_\))?)(?: +(?<test>if|unless) +(?:(?<pattern>${PATTERN})|\$\. *== *(?<line>\d+)))?\s*(?:;\s*|$)`,
  "gy",
);

/** For `perl -n`. */
export const perlAsSed = (program: string): string | undefined =>
  translated(program, PERL_STATEMENT, ({ skips, text, test, pattern, line }) => {
    const hasVariables = /[$@][\w{]/.test(`${text} ${pattern}`);
    const command = skips ? "d" : text === undefined ? "p" : `i\\\n${text}`;
    return hasVariables ? undefined : `${pattern ?? line ?? ""}${test === "unless" ? "!" : ""}${command}`;
  });
