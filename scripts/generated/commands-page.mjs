const cell = (text) => text.replaceAll("|", "\\|").replace(/`[^`]*`|</g, (found) => (found === "<" ? "&lt;" : found));

function table(command) {
  const help = command.createHelp();
  const rows = [
    ...help.visibleArguments(command).map((one) => [help.argumentTerm(one), help.argumentDescription(one)]),
    ...help.visibleOptions(command).map((one) => [help.optionTerm(one), help.optionDescription(one)]),
  ].filter(([term]) => term !== "-h, --help");
  const lines = rows.map(([term, meaning]) => `| ${cell(`\`${term}\``)} | ${cell(meaning)} |\n`);
  return rows.length === 0 ? "" : `\n| argument or option | meaning |\n| --- | --- |\n${lines.join("")}`;
}

function section(command, title, example) {
  const usage = command.createHelp().commandUsage(command);
  const shown = example ? `\n\`\`\`sh\n${example}\n\`\`\`\n` : "";
  const own = `${title}\n\n${cell(command.description())}. Usage: \`${usage}\`\n${shown}${table(command)}`;
  return [own, ...command.commands.map((inner) => section(inner, `### ${command.name()} ${inner.name()}`))].join("\n");
}

export async function commandsPage(commandTable, programFor) {
  const sections = [];
  for (const { name, example } of commandTable) {
    const command = (await programFor([name])).commands.find((one) => one.name() === name);
    sections.push(section(command, `## ${name}`, example));
  }
  return `# Commands

<!-- Generated from src/apps/cli/ by scripts/generate.mjs. -->

\`cerrojo\` alone says where the repository stands and what to do next. The exit status is 0 when all is fine, 1 when
errors are found or a rule does not hold, and 2 when the command could not run. \`guard\` follows its agent's protocol.
\`NO_COLOR\` turns colour off.

| command | job |
| --- | --- |
${commandTable.map(({ name, summary }) => `| [${name}](#${name}) | ${summary} |`).join("\n")}

${sections.join("\n")}`;
}
