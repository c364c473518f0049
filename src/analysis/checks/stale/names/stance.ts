import type { Block } from "../../../../syntax/markdown/blocks.ts";
import type { Project } from "../../project.ts";
import { isMainPage } from "../files-in-use.ts";
import { hedgesAt } from "../hedges.ts";
import { additions } from "../when-written.ts";
import type { RemovedName } from "./evidence.ts";

/**
 * What the text makes of a name. `relies`: it says that the code has it now. `shows`: it may be an example or a record,
 * which serves as well with an old name. `denies`: it says that the name is gone, forbidden or elsewhere.
 */
type Stance = "relies" | "shows" | "denies";

/** In a line that is younger than the removal, these tell of the old code. */
const LOOKS_BACK = /\b(?:older|original(?:ly)?|earlier|once|prior|had|used to|until)\b/i;
/** Words such as "correct" and "usually" also make the hedge `example`, and say less. */
const SAYS_EXAMPLE = /\b(?:e\.?g|(?<!an )ex[ae]mp|for instance|such as|like|ej|beispiel)|[例예]|命名|ример/i;
/** The rest of "`a`, `b`, etc.", from a name in it. */
const ENDS_OPEN_LIST = /^[^`]*`(?:(?:, |\/)`[^`]+`)*(?:,? |\/)(?:etc|for examples)\b/;
const FROM_LIBRARY = /^[^.]{0,60} from (?:the [\w -]{0,30}(?:library|SDK)\b|\[[^\]]*\]\(https:)/;
const HEADS_RECORD =
  /\b(?:bugs?|known issues|race|history|incidents?|lessons?|post-?mortems?|new features|renam\w+|scenario \d)\b|\(#\d+\)/i;
const NARRATES_CHANGE =
  /\b(?:replacing|supersed|renam(?:e|ing)\b|removal|absorb(?:ed|s)|in favou?r of|inlined|(?:collaps|merg|fold|consolidat|unifi|split)\w* (?:in)?to|became|(?:is|are) now)/i;
/** Sentences that hold whether or not the code has the name, which `§` stands for. */
const HOLDS_ANYWAY = [
  // "`a` is not a good name", and "never shorten it (`a`)".
  /§[^`]*`(?:\/`\w+`)*\s+(?:is|are)\s+(?:not an?|wrong|bad|dead|unused)\b|\b[nN]ever [^;:,—`]*\(`§/,
  // Any test double would do.
  /\b[aA]n? `§(?:Fake|Mock|Stub|Dummy)[A-Z]/,
];
const PERMITS = /\b(?:are|is) (?:allowed|permitted|approved)\W*$/;

/** A name's sentence, which may be wrapped over several lines. `rest` starts at the name. */
function sentenceAround({ text, start, kind }: Block, offset: number): { lead: string; rest: string } {
  const at = offset - start;
  const end = kind === "code" ? "\n" : /(?<!e\.g|i\.e)[.!?]\**\s+(?=[^a-z])/;
  const lead = text.slice(Math.max(0, at - 200), at).split(end);
  return { lead: lead.at(-1) ?? "", rest: text.slice(at, at + 120).split(end)[0] ?? "" };
}

/** Whether the text may be telling how the code came to be, rather than what it has. */
export function mayBeRecord({ block, start }: Pick<RemovedName, "block" | "start">, isOlderLine = false): boolean {
  const { lead, rest } = sentenceAround(block, start);
  return HEADS_RECORD.test(block.heading?.text ?? "") || (!isOlderLine && NARRATES_CHANGE.test(lead + rest));
}

export function stanceOf(project: Project, one: RemovedName): Stance {
  const { name, file, block, start, form, home, removal, isOlderLine } = one;
  const hedges = hedgesAt(file.markdown, block, start);
  const at = start - block.start;
  const [lead, rest] = [block.text.slice(Math.max(0, at - 150), at), block.text.slice(at, at + 200)];
  const tellsOfRemoval = (): boolean =>
    LOOKS_BACK.test(lead) ||
    (removal.renamedTo !== undefined && block.text.includes(removal.renamedTo)) ||
    additions(project).some(({ commit, text }) => commit === removal.commit && text.includes(name));
  // "Never set `a`. Setting `a` fails" is one ban.
  const first = block.kind === "code" ? -1 : block.text.indexOf(`\`${name}\``) + 1;
  const isBanned =
    first > 0 && first < at && hedgesAt(file.markdown, block, block.start + first).get("negated") === "close";
  const isDenied =
    isBanned || (["gone", "negated", "elsewhere"] as const).some((hedge) => hedges.get(hedge) === "close");
  if (isDenied || FROM_LIBRARY.test(rest) || (!isOlderLine && tellsOfRemoval())) return "denies";

  // What an earlier bracket or a heading gives an example of is something else.
  const intro = block.item?.list.intro;
  const above = `${intro?.kind === "heading" ? "" : intro?.text.slice(-150)} ${lead.replace(/\([^()]*\)/g, "")}`;
  // An example of how to call a function is no use once that has another name.
  const isRenamedCall = one.isCall && isOlderLine && removal.renamedTo !== undefined;
  const sentence = sentenceAround(block, start);
  const isExample =
    HOLDS_ANYWAY.some((pattern) => pattern.test(`${sentence.lead}§${sentence.rest}`)) ||
    PERMITS.test(intro?.text.slice(-80) ?? "") ||
    hedges.has("sample") ||
    (hedges.has("example") && (form === "sample" ? !isRenamedCall : form !== "command" && SAYS_EXAMPLE.test(above))) ||
    (!home && ENDS_OPEN_LIST.test(rest));
  // A table may set old names beside new ones while the code has both.
  const mayTellOfEnd = (hedges.has("gone") || hedges.has("negated")) && (!isOlderLine || block.kind === "row");
  const mayBeUnread = hedges.has("unread") && !(isOlderLine && isMainPage(project, file));
  return isExample || mayTellOfEnd || mayBeUnread || mayBeRecord(one, isOlderLine) ? "shows" : "relies";
}
