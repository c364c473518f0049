const weight = ({ severity, machine }) => (machine ? `${severity}, with \`--machine\`` : severity);
const row = (check) => `| [${check.code}](#${check.code}) | ${weight(check)} |`;
const section = (check) => `## ${check.code}\n\n${check.what}\n\n- Why it matters: ${check.why}\n- Fix: ${check.fix}\n`;

export function checksPage(unsorted) {
  const checks = unsorted.toSorted((a, b) => (a.code < b.code ? -1 : 1));
  return `# Codes of findings

<!-- Generated from src/analysis/checks/ by scripts/generate.mjs. -->

\`cerrojo check --explain CODE\` prints the same text. The severity is the usual one: a finding weighs more or less when
its consequence does. [check.md](check.md) says how to ignore a code.

| code | severity |
| --- | --- |
${checks.map(row).join("\n")}

${checks.map(section).join("\n")}`;
}
