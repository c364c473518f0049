/** Other wordings of a deed, each put as the one that the tables know. Code is hidden here. */
import { hideCode } from "./clauses.ts";
import { mentions } from "./words.ts";

/** A command that goes on to name its branch: "run `git push` to `main`". */
const spelled = (...commands: string[]): RegExp =>
  new RegExp(
    `^(?:use|run|do) (?:${commands.map((command) => hideCode(`\`${command}\``)).join("|")})(?= (?:to|on) )`,
    "i",
  );
const hidden = (word: string): string => hideCode(`\`${word}\``).slice(1, -1);
const BEFORE_BRANCH = `${hidden("git")} + to on`;

/** Words that change nothing of what is forbidden. */
const filler = (source: string): RegExp => new RegExp(`(?:^|,? )(?:${source})(?= |,|$)`, "gi");

/** Each row starts with the words that the deed must mention, so most patterns are never compiled. */
const SYNONYMS: readonly (readonly [string, RegExp, string])[] = [
  ["secret credential + git repo", /^add (?=.+ to (?:git|the repo(?:sitory)?)$)/i, "commit "],
  [`bypass + ${hidden("--no-verify")}`, /^bypass [\w -]+ such as (?=`[^`]+`$)/i, "use "],
  [
    "direct straight manually hand ever yourself either here automatically all",
    filler("directly|direct|straight|manually|by hand|ever|yourself(?! as)|at all|either|here|automatically"),
    "",
  ],
  [
    "any",
    filler("anywhere(?! (?:in|except|outside))|anything(?<=` anything)$|(?:under|for) any (?:circumstances?|reason)"),
    "",
  ],
  ["left github queries", filler("left(?= in |$)|on github|in (?:sql )?queries"), ""],
  ["debugging logging output new", filler("for (?:debugging|logging|output|new code)$"), ""],
  ["git control repo", filler("(?:in)?to (?:git|(?:version|source) control|(?:the|this) repo(?:sitory)?)"), ""],
  ["repo project", filler("in (?:this|the) (?:repo(?:sitory)?|project)"), ""],
  [BEFORE_BRANCH, spelled("git push --force", "git push -f"), "force-push"],
  [BEFORE_BRANCH, spelled("git push"), "push"],
  [BEFORE_BRANCH, spelled("git commit"), "commit"],
  ["force", /\bforce[- ]?push(?:es|ing|ed-)?|\bpush (?:with )?--force\b/gi, "force-push"],
  ["force", /^force-push such as (?:`[^`]+`)+$/, "force-push"],
  [
    "use do make run create perform + push commit rebase amend",
    /^(?:use|do|make|run|create|perform) (?:an? |any )?(?:git )?(force-push|push|commit|rebase|amend)(?:e?s)?(?=$|,| (?:or|to|on|and) )/i,
    "$1",
  ],
  ["pushes commits", /(?<=^(?:commit|push|force-push) (?:or|and) )(push|commit)e?s\b/i, "$1"],
  // Such words stand only in commit messages, so a list of them can do without that ending.
  ["co-author attribution + commit", / (?:to|in|on) (?:git )?commit(?:s| messages?)(?=$| or | and |,)/i, ""],
  ["dependency", /^add (.+) as an? (?:dev )?dependency$/i, "install $1"],
  ["make + commits + on", /^make (?:changes|edits) or commits(?= on )/i, "commit"],
  ["make + changes edits", /^make (?:any )?(?:changes|edits) (?:to|in) /i, "edit "],
  ["look", /^look at /i, "read "],
  ["work + on", /^work (?=on \S+(?: branch)?$)/i, "commit "],
  ["import", /^import ((?:from )?`[^`]+`) (?:from|into) (?=`)/i, "import $1 in "],
  ["git auto + commit push", /^(?:git (?=\w+(?! -)\b)|auto-?(?=\w+$))(commit|push)\b/i, "$1"],
  ["/ + install add", /\b(npm|yarn|pnpm|bun)\/(npm|yarn|pnpm|bun) (install|add)\b/i, "$1 $3 or $2 $3"],
  ["add put + files", /^(?:add|put) (?:any )?(?:new )?files (?:to|in|under) (?=`)/i, "create "],
  [
    "/ + commit push open main master npm yarn",
    /\b(commit|push|open|main|master|npm|yarn|pnpm)\/(?=(?:push|pull|create|main|master|develop|npm|yarn|pnpm|bun)\b)/gi,
    "$1 or ",
  ],
  [
    "suppress silence disable bypass skip mark cast + with using via",
    /^(?:(?:suppress|silence|disable|bypass|skip|mark) [\w ]+|cast|bypass) (?:with|using|via) (?=`|--)/i,
    "use ",
  ],
  [
    "committed merged exist + once after that",
    / (?:(?:once|after) (?:(?:it|they)(?: is| are|'s|'re| has been| have been) )?(?:committed|merged)|that (?:already )?exists?(?: already)?)$/i,
    " that is committed",
  ],
  ["committed", /^(edit|modify|change) (.*?)((?:in |under )?`[^`]+`) that is committed$/i, "$1 existing $3"],
];

export const reworded = (deed: string): string =>
  SYNONYMS.reduce(
    (text, [words, form, same]) => (mentions(text, words) ? text.replace(form, same).trim() : text),
    deed,
  );
