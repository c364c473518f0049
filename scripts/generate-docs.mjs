// node scripts/generate-docs.mjs [--check]
// Writes docs/checks.md from the checks' own fields. With --check it writes nothing, and fails if the page is out of date.
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { build } from "esbuild";
import { bundle } from "./bundle.mjs";

const root = path.resolve(import.meta.dirname, "..");
const page = path.join(root, "docs/checks.md");

const { outputFiles } = await build({ ...bundle, entryPoints: [path.join(root, "src/checks/all.ts")], write: false });
const loaded = { exports: {} };
new Function("module", "require", outputFiles[0].text)(loaded, createRequire(import.meta.url));
const checks = loaded.exports.checks.toSorted((a, b) => (a.code < b.code ? -1 : 1));

const weight = ({ severity, machine }) => (machine ? `${severity}, with \`--machine\`` : severity);
const row = (check) => `| [${check.code}](#${check.code}) | ${weight(check)} |`;
const section = (check) => `## ${check.code}\n\n${check.what}\n\n- Why it matters: ${check.why}\n- Fix: ${check.fix}\n`;

const text = `# Codes of findings

<!-- Generated from src/checks/ by scripts/generate-docs.mjs. -->

\`cerrojo check --explain CODE\` prints the same text. The severity is the usual one: a finding weighs more or less when
its consequence does. [check.md](check.md) says how to ignore a code.

| code | severity |
| --- | --- |
${checks.map(row).join("\n")}

${checks.map(section).join("\n")}`;

if (!process.argv.includes("--check")) fs.writeFileSync(page, text);
else if (fs.readFileSync(page, "utf8") !== text) {
  console.error("docs/checks.md is out of date. Run: node scripts/generate-docs.mjs");
  process.exitCode = 1;
}
