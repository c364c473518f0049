import { memoize } from "../../../../host/lazy.ts";
import {
  isDefinedIn,
  isModuleOf,
  isSource,
  moduleImportedFrom,
  OTHERS_VARIABLE,
  REEXPORTS_UNSEEN,
} from "../../../../knowledge/content/definitions.ts";
import { groupOf } from "../../../../syntax/markdown/sentences.ts";
import { manifestsOf } from "../../manifests.ts";
import type { Project } from "../../project.ts";
import { type Located, locatedIn } from "../paths/locate.ts";
import { isBelow, nameOf, parentOf, treeOf } from "../tree.ts";
import { askedNames, definersOf, filesWithName, sourceAt } from "./code.ts";
import { CONSTANT, codeFileOf, isDistinctive, mentionedNames, type NameMention, pathsByBlock } from "./mentions.ts";

// The ways in which a page shows that a name is the project's own, and not a library's or a made-up one.

/** How many different names the project defines, how many it only uses, and how many it lacks. */
interface Tally {
  readonly defined: number;
  readonly used: number;
  readonly absent: number;
}

/** For each list, table or paragraph, and for each section and page. */
const talliesOf = memoize((project: Project) => {
  const asked = new Set(askedNames(project));
  const namesIn = memoize((_place: object): NameMention[] => []);
  for (const one of mentionedNames(project)) {
    if (one.form !== "span" || !isDistinctive(one.name)) continue;
    for (const place of new Set([groupOf(one.block), one.block.heading ?? one.file, one.file]))
      namesIn(place).push(one);
  }
  const isDefined = ({ name, home }: NameMention): boolean =>
    [...treeOf(project).withStemOf(name), ...definersOf(project, name)].some(isSource) ||
    (home !== undefined && isDefinedIn(sourceAt(project, home.path).text, name));
  const tallyOf = (mentions: readonly NameMention[]): Tally => {
    const names = [...new Map(mentions.map((one) => [one.name, one])).values()];
    const others = names.filter((one) => !isDefined(one));
    const absent = others.filter((one) => asked.has(one) && filesWithName(project, one.name).length === 0).length;
    return { defined: names.length - others.length, used: others.length - absent, absent };
  };
  const some = (test: (one: NameMention) => boolean) =>
    memoize((place: object) => tallyOf(namesIn(place).filter(test)));
  return {
    ofAll: some(() => true),
    ofEntries: some(({ opensEntry }) => opensEntry),
    ofConstants: some(({ name }) => CONSTANT.test(name)),
  };
});

/** The next name of a series. A plain word does not count: nothing shows whether the project defines it. */
const JOINED_BEFORE = /(?:\w[A-Z_]\w*|\))`\**(?:, | ?\/ ?| \+ |,? and )\**`$/;
const JOINED_AFTER = /^[^`]*`\**(?:, | ?\/ ?| \+ |,? and )\**`\w+[A-Z_(.]/;
const EDIT_THERE = /(?:\b(?:add|append|register)\b[^.;`]* to|\b(?:within|inside|in)) (?:the )?`$/i;
const EDIT_IN_FUNCTION = /\b(?:Add|Register|Implement|Handle)\b[^.;`]* (?:within|inside|in) (?:the )?`$/;
const ABOUT_ENVIRONMENT = /\benv(?:ironment)?[ -]var/i;
const ABOUT_NAMING = /\b(?:naming|camelCase|PascalCase|snake_case)\b/i;
const ABOUT_STYLE = /\bimports?\b|style|convention|typing|naming/i;

/** How a name stands in its text. Undefined if its code span holds more than the name and its parameters. */
function shapeOf({ name, block, start, opensEntry, isCall }: NameMention) {
  const at = start - block.start;
  const [lead, rest] = [block.text.slice(Math.max(0, at - 60), at), block.text.slice(at + name.length, at + 300)];
  if (!lead.endsWith("`") || !/^(?:\([^`="']*\)[^`]*)?`/.test(rest)) return undefined;
  // An item that goes on as a sentence is a step, whose subject may be only a manner of speaking.
  const isEntry = opensEntry && !/^[^`]*`\** [a-z]/.test(rest);
  // A key or a tool's name is often derived from another spelling, unlike a function or a type.
  const mayBeKey = !isCall && name.includes("_");
  return { isEntry, mayBeKey, isInSeries: JOINED_BEFORE.test(lead) || JOINED_AFTER.test(rest) };
}

/** Whether the names around it show that the text is listing the project's own. */
export function isAmongOwn(project: Project, one: NameMention): boolean {
  const { name, file, block, isCall } = one;
  const { isEntry, isInSeries, mayBeKey } = shapeOf(one) ?? {};
  if ((!isEntry && !isInSeries) || ABOUT_NAMING.test(`${nameOf(file.path)} ${block.text}`)) return false;
  const { ofAll, ofEntries, ofConstants } = talliesOf(project);
  // A page with so many names that the code lacks is the reference of some library, of which the project uses a part.
  const page = ofAll(file);
  if (page.absent >= Math.max(10, (page.defined + page.used) / 2)) return false;
  if (CONSTANT.test(name)) {
    if (!ABOUT_ENVIRONMENT.test(`${block.heading?.text} ${block.header?.text}`)) return false;
    const { defined, used, absent } = ofConstants(groupOf(block));
    return defined + used >= Math.max(2, absent) && !OTHERS_VARIABLE.test(name);
  }
  if (isEntry) {
    const { defined, used, absent } = ofEntries(groupOf(block));
    if (mayBeKey) return defined + used >= Math.max(5, 3 * absent);
    if (defined >= Math.max(2, 2 * (used + absent))) return true;
  }
  // A section that names almost nothing of a library is an inventory. Its paragraphs may still tell of other things.
  if (mayBeKey || block.kind === "paragraph" || !(isCall || isInSeries)) return false;
  const { defined, used, absent } = ofAll(block.heading ?? file);
  return defined >= Math.max(isCall ? 1 : 5, 4 * used, absent);
}

/** Whether its entry opens with a source file, as in "`cart.ts`: prices (`addTax`)", or its heading names one. */
export function isUnderFile(project: Project, one: NameMention): boolean {
  const { file, block, isCall } = one;
  const shape = shapeOf(one);
  if (!shape || shape.mayBeKey) return false;
  const pathsOf = pathsByBlock(locatedIn(project, file));
  const isSubject = ({ start, written }: Located): boolean =>
    start - block.start < 300 &&
    /(?:^|\|)[ *]*`$/.test(block.text.slice(0, start - block.start)) &&
    /^`\** *[-–—:|]/.test(block.text.slice(start - block.start + written.length));
  const label = pathsOf(block).slice(0, 1).some(isSubject) ? block : (isCall || shape.isEntry) && block.heading;
  const [only, other] = label ? pathsOf(label) : [];
  return only !== undefined && !other && isSource(codeFileOf(project, only) ?? "");
}

/** Whether a step sends the reader there: "`routes.ts`: add it to `ROUTES`", or "Register it in `mountAll()`". */
export function isPlaceToEdit({ block, start, home, isCall }: NameMention): boolean {
  const lead = block.text.slice(Math.max(0, start - block.start - 80), start - block.start);
  return home ? isSource(home.path) && EDIT_THERE.test(lead) : isCall && EDIT_IN_FUNCTION.test(lead);
}

/** Whether a sample imports it from a module or package of this project, all of whose exports stand in the code. */
export function isImportedFromOwn(project: Project, { block, start }: NameMention): boolean {
  const module = block.kind === "code" ? moduleImportedFrom(block.text, start - block.start) : undefined;
  if (!module || ABOUT_STYLE.test(block.heading?.text ?? "")) return false;
  const { withStemOf, isFile } = treeOf(project);
  const own = manifestsOf(project).find(({ fields }) => `${module}/`.startsWith(`${fields.name}/`));
  // It takes two parts, as in `../lib/git.js` or `shop.cart`: one word could be any file, or a library.
  const tail = /^(?:[./]+|[@~]\/)(.+\/[^.]+)|^(\w+\.[\w.]+)$/.exec(module)?.slice(1).join("") ?? "";
  const candidates = [tail.replace(/.*[./]/, ""), "index", "__init__"].flatMap(withStemOf).filter(isFile);
  const files = candidates.filter((path) => (own ? isBelow(parentOf(own.file), path) : tail && isModuleOf(tail, path)));
  return files.some(isSource) && !files.some((path) => REEXPORTS_UNSEEN.test(sourceAt(project, path).text));
}
