import { sentencesOf } from "../../../syntax/markdown/sentences.ts";
import { defineCheck } from "../check.ts";
import { filesNamed, textOf } from "../manifests.ts";
import { startingFiles } from "../standing-files.ts";
import { quoted } from "../wording.ts";

const FORMATTER =
  /^(?:\.prettierrc[\w.]*|prettier\.config\.\w+|biome\.jsonc?|dprint\.json|\.?ruff\.toml|\.?rustfmt\.toml|\.clang-format)$/;
const LAYOUT =
  /\b(?:(?:single|double) quotes|trailing commas?|(?:no|use|without) semicolons|[24][- ]spaces? (?:for )?indent\w*|indent\w*:? (?:with )?(?:[24] spaces|tabs)|tabs for indent\w*|line (?:length|width)|comillas (?:simples|dobles)|sin punto y coma|(?:indentación|sangría) de [24])\b/i;

export const formatterAlreadyEnforces = defineCheck({
  code: "formatter-already-enforces",
  severity: "info",
  what: "An instruction spells out layout (quotes, semicolons, indentation, line length) in a repository whose formatter or linter settles it.",
  why: "It costs tokens in every session and goes stale when the configuration changes, while the tool gets it right every time.",
  fix: "Delete it, and name the command that formats, or run that from a hook.",
  *find(project) {
    const inPyproject = /^\[tool\.(?:ruff|black)\b/m.test(textOf(project, "pyproject.toml"));
    const [config = inPyproject ? "pyproject.toml" : undefined] = filesNamed(project, FORMATTER);
    for (const { path, markdown } of config ? startingFiles(project) : []) {
      for (const { text, line } of sentencesOf(markdown).filter(
        ({ text }) => LAYOUT.test(text) && !/SQL|shell|bash|YAML|JSON/i.test(text),
      )) {
        yield {
          at: { file: path, line },
          message: `${quoted(text)} is layout, which ${config} already settles.`,
          cause: path,
          fix: "delete it, and name the command that formats.",
        };
      }
    }
  },
  fires: { Prettier: { "CLAUDE.md": "Use single quotes.", ".prettierrc": "{}" } },
  quiet: { "no formatter": { "CLAUDE.md": "Use single quotes." } },
});
