import * as v from "valibot";
import type { Host } from "../../../host/host.ts";
import { compileExpression, sampleMatching } from "../../../syntax/formats/expression.ts";
import { codeAlone, withoutComments } from "../../content/comments.lazy.ts";
import { type Item, type Source, surplus } from "../../content/source.ts";
import { blankLine, editing, textAt } from "../content-tries.ts";
import type { Manual, Matching, PatternOf } from "../effect-module.ts";
import { expression, field, flag, pathFields, some, text } from "../fields.ts";
import { type Comparison, contentMatcher } from "../match-content.ts";
import { search } from "../search.ts";
import { everyday, wordFor } from "../spelling.ts";

export const schema = v.pipe(
  v.strictObject({
    effect: v.picklist(["add", "remove"]),
    text: field(some(text), "Exact texts to look for."),
    regex: field(some(expression), "Regular expressions to look for."),
    comments: flag("false ignores matches in comments and docstrings."),
    strings: flag("false ignores matches in strings, and in comments too."),
    ...pathFields,
  }),
  v.check((pattern) => Boolean(pattern.text ?? pattern.regex), "needs `text` or `regex`, or it matches nothing."),
);
type Pattern = PatternOf<typeof schema>;

const literal = (text: string): string => text.replaceAll("\r\n", "\n").replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
const expressionsOf = ({ text = [], regex = [] }: Pattern): string[] => [...text.map(literal), ...regex];

function matchesIn(source: Source, pattern: Pattern, host: Host): (Item & { readonly name: string })[] {
  const literals = (pattern.text ?? []).filter((one) => source.text.includes(one.replaceAll("\r\n", "\n")));
  const wanted = [
    ...literals.map((one) => ({ name: `\`${one}\``, expression: literal(one) })),
    ...(pattern.regex ?? []).map((one) => ({ name: `a match of \`${one}\``, expression: one })),
  ];
  const reduced = pattern.strings === false ? codeAlone : pattern.comments === false ? withoutComments : undefined;
  const code = wanted.length > 0 ? reduced?.(source) : undefined;
  return wanted.flatMap(({ name, expression }) =>
    search(host, expression, (code ?? source).text).map(({ index, 0: match }) => {
      // `^\s*` also takes in the empty lines above.
      const offset = index + Math.max(0, match.search(/\S/));
      return { key: "", name, offset: code?.sourceOffset(offset) ?? offset };
    }),
  );
}

const comparing = (pattern: Pattern, host: Host): Comparison => ({
  onlyGains: pattern.effect === "add",
  compare({ old, now, isPartial }) {
    const [source, other] = pattern.effect === "add" ? [now, old] : [old, now];
    if (isPartial && pattern.effect === "remove") return [];
    return surplus(source, other, (one) => matchesIn(one, pattern, host)).map(({ name, offset }) => ({
      ...{ what: `${pattern.effect} ${name}`, source, offset, keys: [""] },
    }));
  },
});

export const matching: Matching<Pattern> = {
  kinds: ["write", "delete"],
  matcher: (pattern, context, ruleFolders) =>
    contentMatcher(pattern, comparing(pattern, context.host), context, ruleFolders),
  mentions: ({ effect, text = [] }, unparsed) => effect === "add" && text.some((one) => unparsed.includes(one)),
};

const firstMatch = (pattern: Pattern, text: string): string | undefined =>
  expressionsOf(pattern).flatMap((one) => text.match(compileExpression(one))?.[0]?.trim() || [])[0];

export const manual: Manual<Pattern> = {
  summary: "leave a file with more matches than it had, or with fewer",
  notes: ["See [Rules on what is written](content.md#text)."],
  describe: ({ effect, text = [], regex = [], paths }) =>
    `${effect} ${[...text, ...regex].map((one) => `\`${one}\``).join(" or ")}${paths ? ` in ${paths.join(", ")}` : ""}`,
  tries(workspace, pattern) {
    const targets = workspace.fixture.targets(pattern);
    const samples = [...(pattern.text ?? []), ...(pattern.regex ?? []).map(sampleMatching)];
    const harmful = targets.flatMap((path) => {
      if (pattern.effect === "add") return samples.flatMap((add) => editing(workspace, path, { add }));
      const remove = firstMatch(pattern, textAt(workspace, path));
      return remove ? [...editing(workspace, path, { remove }), ...everyday(`rm ${wordFor(workspace, path)}`)] : [];
    });
    return { harmful, harmless: blankLine(workspace, targets) };
  },
  files: (pattern) => ({
    ...pattern,
    isCommitted: pattern.effect === "remove",
    suits: pattern.effect === "add" ? () => true : (_path, _root, read) => firstMatch(pattern, read()) !== undefined,
  }),
};
