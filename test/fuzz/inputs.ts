// Seeded inputs for every parser and matcher, reached as users reach them: through a project's files and a call.
import fc from "fast-check";
import { openProject } from "../../src/analysis/checks/project.ts";
import { runChecks } from "../../src/analysis/checks/run.ts";
import { decideCall } from "../../src/analysis/decide/decide-call.ts";
import { memoryHost } from "../../src/host/memory.ts";
import { agents } from "../../src/knowledge/agents/all.ts";
import { READERS } from "./readers.ts";
import { mutationsOf, oddValuesIn, shapesOf } from "./shapes.ts";
import { TRANSCRIPTS } from "./transcripts.ts";

const MARKDOWN = [
  "\n",
  "\r\n",
  "\n\n",
  " ",
  "\t",
  "# ",
  "- ",
  "1. ",
  "> ",
  "`",
  "```",
  "*",
  "**",
  "_",
  "[",
  "](",
  ")",
  "<",
  "<!--",
  "-->",
  "|",
  "---\n",
  "\\",
  "@",
  "@a.md",
  "src/",
  "a",
  "a.ts",
  "../",
  ".",
  ",",
  ":",
  "Never ",
  "always ",
  "Nunca ",
  "run ",
  "npm run ",
  "make ",
  "ADR-",
  "ñ",
  "\0",
  "\uFEFF",
  "sk-",
  "://",
];
const SHELL = [
  "\n",
  " ",
  ";",
  "&&",
  "|",
  "&",
  "(",
  ")",
  "{ ",
  " }",
  "{a,b}",
  "$(",
  "${",
  "$A",
  "A=",
  "`",
  "'",
  '"',
  "\\",
  "<<E\n",
  "\nE\n",
  ">",
  "<(",
  "*",
  "?",
  "[",
  "~",
  "a",
  "../",
  ".env",
  "git ",
  "push ",
  "-f ",
  "rm ",
  "cat ",
  "cd ",
  "sh -c ",
  "eval ",
  "env ",
  "xargs ",
  "sed ",
  "s/",
  "awk ",
  "node -e ",
  "if ",
  "then ",
  "for a in ",
  "do ",
  "done",
  "f()",
  "exit 1",
  "#",
];
const GLOB = [
  "*",
  "**",
  "/",
  "?",
  "[",
  "]",
  "[a-z]",
  "{",
  "}",
  "{a,b}",
  ",",
  "!",
  "\\",
  "(",
  ")",
  "|",
  "+",
  ".",
  "..",
  "~/",
  "a",
  "*a",
  "src",
  " ",
  ":*",
];
const DATA = [
  "{",
  "}",
  "[",
  "]",
  ",",
  ":",
  ": ",
  '"',
  "'",
  '"""',
  "\\",
  "\n",
  "  ",
  "- ",
  "=",
  "#",
  "//",
  "/*",
  "&a ",
  "*a",
  "|",
  "a",
  "1",
  "null",
  '"hooks"',
  "paths",
  "[[rule]]",
  "prefix_rule(",
  ")",
];

const json = JSON.stringify;
const POLICY = `version = 1\n[[rule]]\nid = "a"\nsay = "No."\ndeny = [{ effect = "push", force = true }, { effect = "read", paths = [".env"] }]\n`;
const hook = (fields) =>
  json({
    hooks: {
      PreToolUse: [{ matcher: fields.matcher, hooks: [{ type: "command", command: fields.command ?? "true" }] }],
    },
  });

/** Each has the pieces of its language, and puts a text made of them where it is parsed. */
const PLACES = {
  instructions: [MARKDOWN, (text) => ({ files: { "CLAUDE.md": text, "GEMINI.md": text, "AGENTS.md": text } })],
  subagent: [
    MARKDOWN,
    (text) => ({ files: { ".claude/agents/a.md": `---\nname: a\ndescription: ${text}\ntools: Read\n---\n${text}` } }),
  ],
  note: [MARKDOWN, (text) => ({ files: { "docs/why/a.md": text, "docs/adr/0001-a.md": `## Status\n${text}` } })],
  frontmatter: [
    DATA,
    (text) => ({
      files: {
        ".claude/rules/a.md": `---\n${text}\n---\nA`,
        ".cursor/rules/a.mdc": `---\n${text}\n---\nA`,
        ".aider.conf.yml": text,
      },
    }),
  ],
  json: [
    DATA,
    (text) => ({ files: { ".claude/settings.json": text, ".gemini/settings.json": text, ".mcp.json": text } }),
  ],
  toml: [
    DATA,
    (text) => ({ files: { "cerrojo.toml": text, ".codex/config.toml": text, ".codex/rules/a.rules": text } }),
  ],
  "rule paths": [
    GLOB,
    (text) => ({
      files: {
        ".claude/rules/a.md": `---\npaths: ${json(text)}\n---\nA`,
        ".github/instructions/a.instructions.md": `---\napplyTo: ${json(text)}\n---\nA`,
      },
    }),
  ],
  permissions: [
    GLOB,
    (text) => ({
      files: {
        ".claude/settings.json": json({
          claudeMdExcludes: [text],
          permissions: { deny: [`Read(${text})`, `Bash(${text})`] },
        }),
      },
    }),
  ],
  "policy paths": [GLOB, (text) => ({ files: { "cerrojo.toml": POLICY.replace('".env"', () => json(text)) } })],
  matcher: [GLOB, (text) => ({ files: { ".claude/settings.json": hook({ matcher: text }) } })],
  "hook script": [
    SHELL,
    (text) => ({ files: { ".claude/settings.json": hook({ command: `sh a.sh; ${text}` }), "a.sh": text } }),
  ],
  command: [SHELL, (command) => ({ command })],
  makefile: [
    SHELL,
    (text) => ({ files: { Makefile: `a:\n\t${text}`, justfile: `a:\n  ${text}` }, command: "make a; just a" }),
  ],
};

const LONG_NAME = `src/${"a".repeat(60)}/${"a".repeat(60)}.ts`;

function exercise({ files, command = `cat ${LONG_NAME}` }) {
  const all = {
    "cerrojo.toml": POLICY,
    "CLAUDE.md": "Hello.",
    "package.json": "{}",
    ".env": "A=1",
    [LONG_NAME]: "",
    ...files,
  };
  const host = memoryHost(new Map(Object.entries(all).map(([name, content]) => [`/repo/${name}`, content])));
  const session = { host, cwd: "/repo" };
  const [failure] = files ? runChecks(openProject(host, "/repo")).failures : [];
  if (failure) throw new Error(`${failure.code}: ${failure.message}`);
  for (const agent of agents) {
    agent.context(session, { touch: [`/repo/${LONG_NAME}`] });
    const call = agent.callFor({ kind: "shell", command }, "/repo");
    if (call) decideCall(agent, session, call);
  }
}

const madeOfPieces = ([pieces, place]) =>
  fc.record({ shape: shapesOf(pieces), read: fc.constant((text) => exercise(place(text))) });
const mutated = (samples, mutations = mutationsOf) =>
  fc.nat(samples.length - 1).chain((at) => {
    const [text, read] = samples[at];
    return fc.record({ shape: mutations(text), read: fc.constant(read) });
  });

/** By name, inputs as `{ shape, read }`. `read` takes the shape's text, and throws if anything crashes. */
export const TARGETS = [
  ...Object.entries(PLACES).map(([name, target]) => [name, madeOfPieces(target)]),
  ...Object.entries(READERS).map(([name, samples]) => [name, mutated(samples)]),
  ["transcripts", mutated(TRANSCRIPTS)],
  ["values in transcripts", mutated(TRANSCRIPTS, oddValuesIn)],
];
