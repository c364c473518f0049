import { lazy, memoize } from "../../../../host/lazy.ts";
import {
  defines,
  isSource,
  languageOfSample,
  receives,
  TEST_FILE,
  VARIABLE,
  wordPattern,
} from "../../../../knowledge/content/definitions.ts";
import { languageOf } from "../../../../syntax/source/lex.ts";
import { isPrompt } from "../files-in-use.ts";
import { hedgesAt } from "../hedges.ts";
import type { PageOrigin } from "../page-origin.ts";
import { withoutPrefix } from "./code.ts";
import type { EarlierLine, NameRemoval } from "./history.ts";
import { isDistinctive, type NameMention } from "./mentions.ts";

/** A name that is not in the code, or not in the file where the text puts it. */
export interface AbsentName extends NameMention {
  /** No code has it today. */
  readonly isGone: boolean;
  /** The files that define it today. */
  readonly definers: readonly string[];
  /** It is gone, but a docstring or a comment after code still has it. */
  readonly isInComment: boolean;
  /** The file in which the text puts it has it, though not its definition. */
  readonly isUsedAtHome: boolean;
  /** Of `APP_DB_URL`: the code has `db_url`. */
  readonly mayHavePrefix: boolean;
  readonly earlier: readonly EarlierLine[];
  readonly removal?: NameRemoval;
  /** A file that was called by it has been deleted. */
  readonly wasModule: boolean;
  /** The page named it while the code had it. */
  readonly wasThereThen: boolean;
  /** The page had this very line before the removal, so the line cannot be telling of that. */
  readonly isOlderLine: boolean;
  /** The commit that removed it also wrote it into the instructions. */
  readonly isToldByRemoval: () => boolean;
  /** The text puts it in a folder, rather than a file. */
  readonly isInFolder: boolean;
  /** Of the file in which the text puts it, or else of the one that it left. */
  readonly homeText: string;
  /** Of `job.digest`: the code has no `digest` either. */
  readonly isLastWordGone: boolean;
  /** The file that it left is gone too. */
  readonly isFileGone: boolean;
  /** The name of one of the project's files, which differs only by a word in the middle. */
  readonly lookalike?: string;
  /** The code lacks most of the names in its block, which therefore shows some other project. */
  readonly isAmongStrangers: boolean;
  /** Most other entries of its list or table open with a name that the project defines. */
  readonly isAmongOwn: boolean;
  /** Its page describes a library, whose names the project's code may once have repeated. */
  readonly inInstalledSkill: boolean;
  readonly origin: () => PageOrigin;
}

const ABOUT_TESTS = /test|\br?specs?\b|bench|mock|fixture|snapshot|e2e/i;
const speaksOfTests = memoize(({ heading, text }: NameMention["block"]) =>
  ABOUT_TESTS.test(`${heading?.text} ${text}`),
);
/** What a file offers to others. */
const TOP_LEVEL = /^\S|^\s*(?:pub|public|export)\b/;
const JOB_IN_YAML = /^ {2}\w+-[\w-]+:\s*$/;
/** A variable or key inside a function. */
const IS_LOCAL = /^\s+(?:(?:const|let|var|val) |["']?[\w.]+["']?\s*[:=])/;

/** All that the signs in evidence.ts ask about a name. */
export function factsOf(absent: AbsentName) {
  const { name, file, block, start, home, earlier, removal } = absent;
  const lines = [...earlier.map(({ text }) => text), ...(removal?.removed ?? [])];
  // Alone on its line, it is an enum's member or an import, and only a member is written with a qualifier.
  const isMember = (line: string): boolean => absent.written !== name && line.trim() === `${name},`;
  const definitions = lines.filter((line) => defines(line, name) || isMember(line));
  const wasOnlyIn = (test: (path: string) => boolean): boolean =>
    earlier.length > 0 && earlier.every(({ path }) => test(path));
  const language = languageOfSample(block.language);
  const lead = block.text.slice(0, start - block.start);
  const spanBefore = lead.slice(lead.lastIndexOf("`"));
  const namesItsType = /^[A-Z]\w+\.|::/.test(absent.written);
  return {
    ...absent,
    hedges: lazy(() => hedgesAt(file.markdown, block, start)),
    inPrompt: isPrompt(file),
    inInstructions: file.kind === "instructions",
    wasThere: earlier.length > 0 || removal !== undefined,
    namesItsType,
    /** The code wrote it with the same type or module before it, as in `Flag.DARK_MODE`. */
    wasQualifiedAlike: namesItsType && lines.some((line) => line.includes(absent.written)),
    isPlaced: home !== undefined && ["defined", "stated", "used"].includes(home.tie),
    leftHome: home !== undefined && removal !== undefined && `${removal.file}/`.startsWith(`${home.path}/`),
    wasDefined: definitions.length > 0 || absent.wasModule,
    wasTopLevel: absent.wasModule || definitions.some((line) => TOP_LEVEL.test(line)),
    wasLocal: !absent.wasModule && definitions.every((line) => IS_LOCAL.test(line)),
    wasOption:
      absent.written === name &&
      earlier.length > 0 &&
      earlier.every(
        ({ path, text }) => isSource(path) && text.trimStart().startsWith(`${name}: `) && text.trimEnd().endsWith(","),
      ),
    /** Variables of the environment, keys, flags and images have no definition, only the string that is read. */
    wasString: lines.some((line) => receives(line, name)),
    wasOnlyIn,
    isVariable: VARIABLE.test(name),
    wasOnlyInTests: wasOnlyIn((path) => TEST_FILE.test(path)),
    isAboutTests: ABOUT_TESTS.test(file.path.split("/").slice(-2).join()) || speaksOfTests(block),
    /** The page names the deleted file too, and may be one that brings it back. */
    namesDeletedFile: absent.isFileGone && removal !== undefined && file.markdown.text.includes(removal.file),
    isInCommand: absent.form === "command" || /^`\w+ [^`]*\btest\b/.test(spanBefore),
    inCodeBlock: block.kind === "code",
    /** In a code block of a programming language, rather than a command or a list. */
    inSample: language !== undefined,
    wasInOtherLanguage: wasOnlyIn((path) => languageOf(path)?.name !== language),
    /** The text may be telling where to set it. */
    isHomeSettings: /\.(?:ya?ml|json|toml|ini)$|(?:^|\/)\.env/.test(home?.path ?? ""),
    /** Nothing defines a field of untyped data, and a library is far more often called than read. */
    wasField:
      /^[a-z]\w*\.\w+$/.test(absent.written) &&
      isDistinctive(name) &&
      absent.written.endsWith(name) &&
      absent.isOlderLine &&
      earlier.some(({ text }) => text.includes(absent.written) && !text.includes(`${name}(`)),
    /** Source code read the variable by its whole name, and its removal brought no shorter one. */
    wasReadWhole:
      earlier.some(({ path, text }) => isSource(path) && receives(text, name)) &&
      !removal?.added.some((line) => withoutPrefix(name).some((rest) => wordPattern(rest).test(line))),
    isJobOrImage:
      absent.wasModule || definitions.some((line) => JOB_IN_YAML.test(line)) || file.markdown.text[start - 1] === "/",
    isCalledTool: /^[`*()]* (?:MCP )?tool\b/.test(block.text.slice(start + name.length - block.start)),
  };
}

export type Facts = ReturnType<typeof factsOf>;
