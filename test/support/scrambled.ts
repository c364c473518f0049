// Builds cerrojo with every English sentence in its source scrambled. Code that reads a message then behaves differently.
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { build } from "esbuild";
import { parseSync, Visitor } from "oxc-parser";
import { CLI, scratchFolder } from "./scratch.ts";

const SOURCE = path.resolve(import.meta.dirname, "../../src");
/** Two words, one of which only prose has. */
const PROSE = /(?:^| )(?:an?|the|it|its|is|are|has|does|no|not|so|that|this|which|would) \S|^[A-Z][a-z]+ [a-z]/;
/** Here English is data: the language that prohibitions are read in, and text that is written into a project's files. */
const DATA = /^src\/(?:knowledge\/policy\/(?:prohibitions|stock|guard-stamp)|analysis\/install\/locks\/)/;
const ALPHABET = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
const TAKES_DATA = /^(?:RegExp|words|names)\d*$/;

/** The spans of the string literals and template parts that are prose. */
function proseIn(code) {
  const [spans, data] = [[], new Set()];
  let examplesEnd = 0;
  const isProse = (node, text) => node.start >= examplesEnd && !data.has(node) && PROSE.test(text);
  const skipData = ({ callee, arguments: args }) => {
    if (TAKES_DATA.test(callee.name ?? "")) data.add(args[0]);
    if (callee.property?.name === "split") data.add(callee.object);
  };
  new Visitor({
    Property({ key, end }) {
      if (key.name === "fires" || key.name === "quiet") examplesEnd = end;
    },
    CallExpression: skipData,
    NewExpression: skipData,
    TaggedTemplateExpression: ({ quasi }) => data.add(quasi),
    Literal: (node) => typeof node.value === "string" && isProse(node, node.value) && spans.push(node),
    TemplateLiteral(node) {
      if (isProse(node, node.quasis.map(({ value }) => value.raw).join("x"))) spans.push(...node.quasis);
    },
  }).visit(parseSync("bundle.js", code).program);
  return spans.sort((a, b) => a.start - b.start);
}

/** Each span is shifted by its own amount, so two copies of one sentence differ too. Escapes stay as they are. */
function scrambled(code) {
  const files = [...code.matchAll(/^\/\/ (\S+)$/gm)];
  let [text, at, file] = ["", 0, 0];
  for (const [index, { start, end }] of proseIn(code).entries()) {
    while (files[file + 1]?.index < start) file++;
    if (!files[file][1].startsWith("src/") || DATA.test(files[file][1])) continue;
    const letter = (one) => (one.length > 1 ? one : ALPHABET[(ALPHABET.indexOf(one) + 1 + (index % 51)) % 52]);
    text += code.slice(at, start) + code.slice(start, end).replace(/\\(?:u\w{4}|x\w\w|.)|[a-z]/gi, letter);
    at = end;
  }
  return text + code.slice(at);
}

/** All that these files of `src/` export. Each of the two functions loads a copy of its own. */
export async function builds(...files) {
  const { outputFiles } = await build({
    stdin: { contents: files.map((file) => `export * from "./${file}";`).join("\n"), resolveDir: SOURCE },
    ...{ absWorkingDir: path.dirname(SOURCE), bundle: true, platform: "node", mainFields: ["module", "main"] },
    external: ["ai", "@ai-sdk/*", "@modelcontextprotocol/*"],
    // The guard's files lie beside the built command line.
    define: { __filename: JSON.stringify(CLI), "import.meta.dirname": JSON.stringify(path.dirname(CLI)) },
    write: false,
  });
  function load(code) {
    const file = path.join(scratchFolder(), "bundle.cjs");
    fs.writeFileSync(file, code);
    return createRequire(file)(file);
  }
  const [{ text }] = outputFiles;
  return { plain: () => load(text), scrambled: () => load(scrambled(text)) };
}
