import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { pathScopeOf } from "../../src/knowledge/agents/claude/rules.ts";
import { globMatcher } from "../../src/syntax/formats/glob.ts";
import { importsIn } from "../../src/syntax/markdown/imports.ts";
import { parseMarkdown } from "../../src/syntax/markdown/markdown.ts";
import { modelText } from "../../src/syntax/markdown/model-text.ts";

const PAGE = `---
name: a
hooks:
  Stop:
    - one
    - two
---
# Title

Never:
- use \`npm\`
\t- or [this](docs/a.md "title")
  > quoted \`deep\`

\`\`\`Bash
make \`x\`
\`\`\`

| a | b |
|---|---|
| \`c\` | d | <!-- \`hidden\` -->
`;

describe.each([
  ["as typed", PAGE],
  ["with a BOM and CRLF", `\uFEFF${PAGE.replaceAll("\n", "\r\n")}`],
])("a page %s", (_name, text) => {
  const markdown = parseMarkdown(text);
  const placed = (spans) => spans.map(({ line, start, end }) => `${line} ${text.slice(start, end)}`);

  test("has blocks that know their place", () => {
    expect(markdown.blocks.map(({ kind, line }) => `${line} ${kind}`).join(", ")).toBe(
      "8 heading, 10 paragraph, 11 item, 12 item, 13 item, 16 code, 19 row, 21 row",
    );
    const [title, intro, , inner, , code] = markdown.blocks;
    expect(inner.item.list.parent.list.intro).toBe(intro);
    expect(code).toMatchObject({ heading: title, language: "bash", text: "make `x`" });
  });

  test("has code spans, links and comments at their offsets", () => {
    expect(placed(markdown.codeSpans)).toEqual(["11 npm", "13 deep", "21 c"]);
    expect(placed(markdown.links)).toEqual(["12 docs/a.md"]);
    expect(placed(markdown.comments)).toEqual(["21 <!-- `hidden` -->"]);
  });

  test("has the line of each value in its frontmatter", () => {
    const { keys, lineOf } = markdown.frontmatter;
    expect(keys.map(({ start, name }) => text.slice(start, start + name.length))).toEqual(["name", "hooks"]);
    expect(lineOf(["hooks", "Stop", 1])).toBe(6);
  });
});

test.each([
  ["\n---\npaths: a\n---\n", "not-first", 2],
  ["---\na:\n  - &x [*x]\n---\n", "invalid-yaml", 2],
  ["---\npaths: a\n", "unclosed", 1],
  ["---\na: b --- c\npaths: a\n---\n", "dashes-in-value", 2],
  ["---\nname: a\ndescription: one\n  two\n  three: four\n---\n", "invalid-yaml", 5],
  ["---\npaths:\n  - a\n  - *.ts\n---\n", "invalid-yaml", 4],
])("says why the frontmatter of %j is ignored", (text, kind, line) => {
  expect(parseMarkdown(text).frontmatter.problem).toMatchObject({ kind, line });
});

test("every word of any page lies in a block, on its own line", () => {
  const prefix = fc.constantFrom(
    "",
    "",
    "- ",
    "  - ",
    "\t",
    "1. ",
    "> ",
    "> - ",
    "## ",
    "    ",
    "```\n",
    "\n",
    "<div>\n",
  );
  const property = (prefixes, eol) => {
    const text = prefixes.map((start, index) => `${start}w${index}x\n`.replaceAll("\n", eol)).join("");
    const { blocks, lineAt } = parseMarkdown(text);
    for (const { index } of text.matchAll(/w\d+x/g)) {
      const holders = blocks.filter(({ start, end }) => start <= index && index < end);
      expect(holders.map(({ line }) => line <= lineAt(index))).toEqual([true]);
    }
  };
  fc.assert(fc.property(fc.array(prefix, { maxLength: 12 }), fc.constantFrom("\n", "\r\n"), property), {
    numRuns: 300,
  });
});

test.each([
  ["deep quotes", "> ".repeat(20_000)],
  ["a list item without end", `- a\n${"b\n".repeat(50_000)}`],
  ["quotes that keep resuming", "> - a\nb\n".repeat(900)],
  ["unclosed emphasis", "*a ".repeat(6000)],
  ["unclosed links", "[a](".repeat(20_000)],
])("%s do not keep the import after them from being found", (_name, tangle) => {
  const markdown = parseMarkdown(`${tangle} x\n\n<!-- c -->\n\n@a.md\n`);
  expect(importsIn(markdown).map(({ target }) => target)).toEqual(["a.md"]);
  expect(markdown.links).toEqual([]);
  expect(modelText(markdown)).toMatch(/@a\.md$/);
});

test("patterns past the limits match nothing, and the others still work", () => {
  const heavy = [`${"**/a/".repeat(20)}b`, "{a,b}".repeat(40)];
  const scope = pathScopeOf(parseMarkdown(`---\npaths: ${JSON.stringify([...heavy, "*.ts"])}\n---\n`));
  const paths = [`${"a/".repeat(30)}b`, "a".repeat(40), "x.ts"];
  expect(paths.map(scope.matches)).toEqual([false, false, true]);
  expect(paths.map(globMatcher([...heavy, "*a".repeat(12), "*.ts"]))).toEqual([false, false, true]);
});

test("a table in a list item keeps its first row", () => {
  const { blocks } = parseMarkdown("1. Index\n\n   Caption\n\n   | Name |\n   |-|\n   | one |\n");
  expect(blocks.at(-1).header.text).toBe("| Name |");
});
