import { defineCheck } from "../../../../../analysis/checks/check.ts";
import { RUN_SCRIPT, SCRIPT, withHook } from "../../../../../analysis/checks/examples.ts";
import { replaceValue } from "../../../../../analysis/checks/json-repairs.ts";
import { applyTextEdits, type TextEdit } from "../../../../../syntax/formats/text-edit.ts";
import { simpleCommands } from "../../../../../syntax/shell/commands.ts";
import { parseShell } from "../../../../../syntax/shell/parse.ts";
import { commandHandlers } from "./scripts.ts";

const VARIABLE = /^\$(?:CLAUDE_PROJECT_DIR\b|\{CLAUDE_PROJECT_DIR(?::?-[^{}"]*)?\})/;

/** Quotes the variable in each word that starts with it. */
const quotesFor = (command: string): TextEdit[] =>
  simpleCommands(parseShell(command).script).flatMap(({ node: { name, args } }) =>
    [name, ...args].flatMap((word) => {
      const variable = word && VARIABLE.exec(word.text)?.[0];
      if (!variable || !command.startsWith(variable, word.pos)) return [];
      return { start: word.pos, end: word.pos + variable.length, text: `"${variable}"` };
    }),
  );

export const hookPathUnquoted = defineCheck({
  code: "hook-path-unquoted",
  severity: "warning",
  what: "A hook's command has `$CLAUDE_PROJECT_DIR` outside quotes.",
  why: "The shell splits the path at each space, so in a folder such as `My Projects` the script is not found.",
  fix: 'Write `"$CLAUDE_PROJECT_DIR"`. `--fix` does so.',
  *find(project) {
    const failsHere = /\s/.test(project.root);
    const unquoted = commandHandlers(project).filter(
      ({ command, args, fields }) =>
        !args &&
        fields.shell !== "powershell" &&
        command.includes("CLAUDE_PROJECT_DIR") &&
        quotesFor(command).length > 0,
    );
    const where = failsHere ? "here, because this project's path has a space" : "for anyone whose path has a space";
    for (const { command, source, path, at } of unquoted) {
      yield {
        at,
        message: `$CLAUDE_PROJECT_DIR is not in quotes, so this hook fails ${where}.`,
        fix: 'write `"$CLAUDE_PROJECT_DIR"`.',
        repairs:
          source.file &&
          replaceValue(source.file, ["hooks", ...path, "command"], applyTextEdits(command, quotesFor(command))),
      };
    }
  },
  fires: {
    "a guard": withHook(`$CLAUDE_PROJECT_DIR/${SCRIPT}`),
    "braces, after cd": withHook("cd ${CLAUDE_PROJECT_DIR} && ./guard"),
    "another event": withHook(`bash $CLAUDE_PROJECT_DIR/${SCRIPT}`, { event: "Stop" }),
  },
  quiet: {
    quoted: withHook(RUN_SCRIPT),
    "an assignment": withHook('top=$CLAUDE_PROJECT_DIR; "$top"/guard'),
    "no shell": withHook(`\${CLAUDE_PROJECT_DIR}/${SCRIPT}`, { handler: { args: [] } }),
  },
});
