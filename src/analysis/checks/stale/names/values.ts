import { cited, lineChanges } from "../../../../host/history.ts";
import { memoize } from "../../../../host/lazy.ts";
import { isSource, languageOfSample, TEST_FILE } from "../../../../knowledge/content/definitions.ts";
import { isProse } from "../../../../syntax/markdown/sentences.ts";
import type { Claim } from "../../check.ts";
import type { InstructionFile } from "../../instruction-files.ts";
import { filesNamed, textOf } from "../../manifests.ts";
import type { Project } from "../../project.ts";
import { beforeRemoval } from "../before-removal.ts";
import { isPrompt } from "../files-in-use.ts";
import { hedgesAt } from "../hedges.ts";
import { placeOf } from "../paths/claim.ts";
import { locatedIn } from "../paths/locate.ts";
import { pagesAboutProject } from "../paths/tallies.ts";
import { pointsOfHedges } from "../score.ts";
import { filesOfNames } from "./code.ts";
import { CONSTANT, codeFileOf, isDistinctive, pathsByBlock } from "./mentions.ts";

/** `const LIMIT: u32 = 5;`, `"limit": 5,` or `mode = "fast"`. */
const ASSIGNMENT =
  /^[^=:(\n#/]{0,40}?([A-Za-z][\w-]{3,})["']?(?:(?::[^=\n]{1,40}|[ \t]+(?:u?int|float|string|bool)\d*)?[ \t]*[:?]?=|:)[ \t]*(\d[\d_]*(?:\.\d+){0,2}|true|false|"[^"\n]{1,80}"|'[^'\n]{1,80}')[Lfu]?[ \t]*[;,]?[ \t]*(?:\r?$|\/\/|#)/gim;
/** `{ port: 5180 }`, inside a line. */
const INLINE_FIELD = /[{,] ?(\w{4,}): (\d+|true|false)(?= ?[,}])/g;
/** `getenv("LIMIT", 5)` or `env.LIMIT ?? "5"`. */
const DEFAULT_OF_VARIABLE =
  /(?:env\w*(?:\.\w+)?\(["']|env\.)(\w{4,})(?:["'], |["')]* [|?]{2} )["']?(\d+|true|false)\b/gi;
/** `limit: z.number().default(5)` or `limit: int = Field(default=5)`. */
const DEFAULT_OF_FIELD =
  /^[ \t]*(\w{4,})\b.{0,80}?[.( ]default[(=](\d[\d_]*(?:\.\d+)?|true|false|"[^"\n]{1,80}"|'[^'\n]{1,80}')[,)]/gim;
/** `set(LIMIT 5)` in CMake, `#define LIMIT 5`, `ENV LIMIT 5`, or `minSdk 23` in Gradle. */
const AFTER_A_SPACE =
  /^[ \t]*(?:set ?\(|#define |ENV |(?=[a-z]+[A-Z]))(\w{4,})[ \t]+"?(\d[\d.]*)"?(?=\)| CACHE|\s*$|\s+\/[/*])/gm;
/** `<Limit>5</Limit>`. */
const ELEMENT = /<([\w.-]{4,})>([\w.-]{1,80})<\//g;
/** `${LIMIT:-5}` in a shell script or a Compose file. */
const DEFAULT_IN_SHELL = /\$\{(\w{4,}):-(\d+)\}/g;
const VALUE_FORMS = [
  ASSIGNMENT,
  INLINE_FIELD,
  DEFAULT_OF_VARIABLE,
  DEFAULT_OF_FIELD,
  AFTER_A_SPACE,
  ELEMENT,
  DEFAULT_IN_SHELL,
];
const QUOTED_VALUE =
  /(?<![\w.#~<>≤≥/-])(?:\d[\d_,]*\d|\d)(?:\.\d+){0,2}(?![\w.-]*\d|[+/])|\b(?:true|false)\b|(?<=(?:=|:|\bis|\bto|default) [`"']{1,2})[\w./-]{2,80}(?=[`"'])/gi;
const KEY = /(?<=[`*]|`")[A-Za-z][\w-]{3,}(?=[`*:= ]|":)/g;
/** As in "Line length: 88" and "port 5173". */
const KEY_IN_WORDS = /\b(?:([a-z]+)[ _-])?([a-z]+)[\s:=*`]+(?:(?:of|is|to) )?$/i;
const SETTINGS_AT_TOP = /^(?!.*lock|package\.json)[^/]+\.(?:toml|ya?ml|json|cfg|ini|config\.[cm]?[jt]s)$/;
/** The value is one to pass or set, as in `--timeout 10`, "with `DEBUG=false`" and "e.g. `8`". */
const IS_CHOSEN =
  /\s--[\w-]+[ =]$|\b(?:with|set|setting|when|if|pass) `\w+=$|\b(?:when|if|unless|e\.g\.|such as|like|example|ej\.)[,:]? [`"]*$/i;
/** A value belongs to a name at most this many characters before or after it. */
const [NAME_BEFORE, NAME_AFTER] = [80, 30];
/** Limits on what is read for one name. */
const [MOST_FILES, MOST_CHARACTERS] = [12, 1_000_000];

const squeezed = (key: string): string => key.toLowerCase().replace(/[^a-z\d]/g, "");
const plain = (value: string): string =>
  value.replace(/^["']|["']$|(?<=\d)(?:_|,(?=\d{3}))/g, "").replace(/^(?:True|False)$/, squeezed);

const kindOf = (value: string): string =>
  /^[\d.]+$/.test(value) ? "number" : /^(?:true|false)$/.test(value) ? "boolean" : "text";

function assignmentsIn(text: string): { key: string; value: string }[] {
  const found = VALUE_FORMS.flatMap((pattern) => [...text.matchAll(pattern)]);
  return found.map(([, key = "", value = ""]) => ({ key, value: plain(value) }));
}

/** Each value in a page's prose, with every key that it may be the value of and the files that may set that key. */
function* quotedValues(project: Project, file: InstructionFile) {
  const pathsOf = pathsByBlock(locatedIn(project, file));
  const filesOf = (key: string): string[] => [...(filesOfNames(project)?.(key) ?? [])];
  for (const block of file.markdown.blocks.filter(
    ({ kind, language = "" }) => kind === "code" && languageOfSample(language),
  )) {
    for (const { key, value } of assignmentsIn(block.text).filter(({ key }) => CONSTANT.test(key))) {
      const files = filesOf(key).filter(isSource);
      const start = block.start + block.text.indexOf(key);
      if (files.length <= MOST_FILES) yield { file, block, values: [value], value, start, key, files };
    }
  }
  for (const block of file.markdown.blocks.filter(isProse)) {
    const found = [...block.text.slice(0, 2000).matchAll(QUOTED_VALUE)];
    const values = found.map(([value]) => plain(value));
    for (const { 0: value, index } of found) {
      const quoted = { file, block, values, value: plain(value), start: block.start + index };
      const named = pathsOf(block).flatMap((path) => codeFileOf(project, path) ?? []);
      const before = block.text.slice(Math.max(0, index - NAME_BEFORE), index);
      if (IS_CHOSEN.test(before)) continue;
      for (const key of (before + block.text.slice(index, index + value.length + NAME_AFTER)).match(KEY) ?? []) {
        const files = [...named, ...filesOf(key)].filter((path) => !TEST_FILE.test(path));
        if (files.length <= MOST_FILES) yield { ...quoted, key, files };
      }
      const [, first = "", last] =
        (/^\d+$/.test(value) && KEY_IN_WORDS.exec(before.slice(-40).replace(/localhost:$/, "port "))) || [];
      const files = [...named, ...filesNamed(project, SETTINGS_AT_TOP)];
      if (last) for (const key of [first + last, last]) yield { ...quoted, key, files };
    }
  }
}

/** The quoted values that the code gives their key nowhere today. */
const contradictedValues = memoize((project: Project) => {
  const settingsOf = memoize((source: string) => {
    const ofKey = memoize((_key: string): { key: string; value: string; source: string }[] => []);
    const text = textOf(project, source);
    const all = text.length <= MOST_CHARACTERS ? assignmentsIn(text) : [];
    for (const one of all) ofKey(squeezed(one.key)).push({ ...one, source });
    return ofKey;
  });
  return pagesAboutProject(project)
    .flatMap((file) => [...quotedValues(project, file)])
    .flatMap((quoted) => {
      const today = [...new Set(quoted.files)].flatMap((path) => settingsOf(path)(squeezed(quoted.key)));
      // The text may give seconds where the code has milliseconds.
      const agrees = today.some(({ value }) => quoted.values.some((said) => value === said || value === `${said}000`));
      const { file, block, start, key, value } = quoted;
      const rivals = agrees || today.length > 3 ? [] : today.filter((now) => kindOf(now.value) === kindOf(value));
      // In a prompt, a key of plain words is most often some other program's.
      if (rivals.length === 0 || (isPrompt(file) && !isDistinctive(key))) return [];
      // A page that gives a switch both ways is telling what each does.
      if (kindOf(value) === "boolean" && new RegExp(`${key}\\W{1,6}${rivals[0]?.value}`, "i").test(file.markdown.text))
        return [];
      if (pointsOfHedges(hedgesAt(file.markdown, block, start), true) < 0) return [];
      return rivals.map((now) => ({ ...quoted, now }));
    });
});

/** A constant or key that had the quoted value once, and has another today. */
export function* changedSettings(project: Project): Generator<Claim> {
  if (!project.repository) return;
  const contradicted = contradictedValues(project);
  const pattern = [...new Set(contradicted.map(({ now }) => now.key))].join("|");
  const changes = lineChanges(project.repository, [...new Set(contradicted.map(({ now }) => now.source))], pattern);
  const changed = contradicted.flatMap((one) => {
    const { file, start, value, now } = one;
    const hadValue = (line: string): boolean =>
      assignmentsIn(line).some((old) => old.key === now.key && old.value === value);
    // Without history, the text may be telling the agent what to set.
    const removal = changes.find(({ file: source, removed }) => source === now.source && removed.some(hadValue));
    if (!removal) return [];
    return { ...one, removal, mention: { file, start, written: one.key } };
  });
  const before = beforeRemoval(project, changed);
  for (const one of changed) {
    const { file, value, now, removal } = one;
    // A page that came to name the key after the change may mean to override it.
    const wasRight = before.hadLine(one) || (isDistinctive(one.key) && !isPrompt(file) && before.hadMention(one));
    yield {
      at: placeOf(one),
      message: `This gives \`${now.key}\` as ${value}, but ${now.source} has ${now.value}: it changed in ${cited(removal)}.`,
      severity: wasRight ? undefined : "info",
      cause: now.key,
      fix: `write ${now.value}, or leave the value out.`,
    };
  }
}
