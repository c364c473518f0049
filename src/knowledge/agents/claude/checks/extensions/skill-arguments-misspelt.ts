import { type Claim, defineCheck, type ExampleFiles } from "../../../../../analysis/checks/check.ts";
import { isGivenValue, wrongPlaceholdersIn } from "../../../shared/placeholders.ts";
import { projectSkills, realFile } from "./found.ts";

const command = (text: string): ExampleFiles => ({ ".claude/commands/fix.md": text });

export const skillArgumentsMisspelt = defineCheck({
  code: "skill-arguments-misspelt",
  severity: "warning",
  what: "A skill or slash command has `$ARGUMENT`, `${ARGUMENTS}`, `{{args}}` or the like where `$ARGUMENTS` was meant.",
  why: "Claude Code leaves it as it is written. What the user typed is only added at the end, so the sentence or the command that needs it lacks it.",
  fix: "Write `$ARGUMENTS`.",
  find: (project) =>
    projectSkills(project).active.flatMap(({ path, name, kind, markdown }): Claim[] => {
      const { text, body, bodyStart, frontmatter } = markdown;
      const file = realFile(project, path);
      return wrongPlaceholdersIn(body).flatMap(({ 0: written, index }) => {
        const [start, variable] = [bodyStart + index, written.replace(/\W/g, "")];
        const isDefined = isGivenValue(text, variable) || String(frontmatter.fields.arguments).includes(variable);
        // In code, or beside the real placeholder, these are some other language's variables.
        const isInCode = [...markdown.codeSpans, ...markdown.blocks.filter((block) => block.kind === "code")].some(
          (span) => span.start <= start && start < span.start + span.text.length,
        );
        const isSurelyMeant = /^\$\{?[A-Z]{7}/.test(written) || written === "{{ARGUMENTS}}";
        if (isDefined || (!isSurelyMeant && (isInCode || body.includes("$ARGUMENTS")))) return [];
        return {
          at: { file, line: markdown.lineAt(start) },
          message: `The ${kind} ${name} sends \`${written}\` to the model literally, in place of the user's arguments.`,
          fix: "write `$ARGUMENTS`.",
          cause: written,
          repairs: isInCode
            ? undefined
            : [{ file, edits: [{ start, end: start + written.length, text: "$ARGUMENTS" }] }],
        };
      });
    }),
  fires: {
    singular: command("Fix issue $ARGUMENT."),
    "with braces, in a command": command("Run `gh issue view ${ARGUMENTS}`."),
    "after the English words for and read": command("For ARGUMENT in the text below, read $ARGUMENT first."),
    "swapped letters": command("Fix issue $ARGUEMENTS."),
    "Gemini CLI's": command("Fix {{args}}."),
  },
  quiet: {
    right: command("Fix $ARGUMENTS, starting with $ARGUMENTS[0]."),
    "a shell's variable": command('```sh\nARGUMENT="$1"\necho "$ARGUMENT"\n```'),
    "a loop's variable": command('```sh\nfor ARGUMENT in $ARGUMENTS; do wc -l "$ARGUMENT"; done\n```'),
    "a variable that is read": command('`ls | while read -r NAME ARGUMENT; do echo "$ARGUMENT"; done`'),
    "PowerShell's loop": command("```powershell\nforeach ($ARGUMENT in $list) { echo $ARGUMENT }\n```"),
    "a sample of PHP": command("```php\nreturn $handler($arguments);\n```"),
    "a named argument": command("---\narguments: [ARGS]\n---\nFix $ARGS."),
  },
});
