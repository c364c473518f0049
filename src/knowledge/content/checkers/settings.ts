/**
 * What switches a check off in a checker's settings. The expressions are run on `name=value`, in which the name's keys
 * are joined by `>`, and each item of a list is a value of its own.
 */
export interface CheckerSettings {
  readonly files: RegExp;
  /** Gaining such a setting switches a check off. */
  readonly off?: RegExp;
  /** So does losing such a setting. */
  readonly on?: RegExp;
  /** Gaining such a setting makes up for what is lost: `strict` in place of its parts. */
  readonly covers?: RegExp;
  /** Gaining such a setting takes files away from the checker. */
  readonly excludes?: RegExp;
  /** A number that is stricter when it is higher. */
  readonly level?: RegExp;
  /** For a format that has no parser here: each match in the text switches a check off. It has the `g` flag. */
  readonly text?: RegExp;
  /** A file, and two of its texts. The step from the first to the second switches a check off. */
  readonly example: readonly [file: string, before: string, after: string];
}

const TS_CHECKS =
  "(strict\\w*|noImplicit\\w+|noUnused\\w+|noUnchecked\\w+|noFallthroughCasesInSwitch|exactOptionalPropertyTypes|useUnknownInCatchVariables|alwaysStrict|checkJs|noPropertyAccessFromIndexSignature)";
const MYPY = "^(tool>)?mypy[^>]*>(overrides>)?";
const MYPY_CHECKS = "(strict\\w*|disallow_\\w+|warn_(?!unused_configs)\\w+|check_untyped_defs|no_implicit_\\w+)";
const PYTHON = /\/(pyproject\.toml|setup\.cfg|tox\.ini)$/.source;
const pattern = (source: string, flags = ""): RegExp => new RegExp(source, flags);

export const CHECKER_SETTINGS: readonly CheckerSettings[] = [
  {
    files: /\/([jt]sconfig[\w.-]*\.json|deno\.jsonc?)$/,
    off: pattern(
      `^compilerOptions>((?!checkJs)${TS_CHECKS}=false|(noCheck|allowUnreachableCode|suppress\\w+Errors|noStrictGenericChecks)=true)$|^lint>rules>exclude=`,
    ),
    on: pattern(`^compilerOptions>${TS_CHECKS}=true$`),
    covers: /^(extends=|references>|compilerOptions>strict=true)/,
    excludes: /^exclude=.*(?<!\.(test|spec|stories|config))\.[cm]?tsx?$(?<!\*\.\w+)/,
    example: ["tsconfig.json", '{"compilerOptions":{"strict":true}}', '{"compilerOptions":{}}'],
  },
  {
    files: /\/(eslint\.config\.\w+|\.(es|ox|style)lintrc[\w.]*|stylelint\.config\.\w+|package\.json)$/,
    off: /(^|>)rules>[^>]+=(off|0|null)$/,
    on: /(^|>)rules>[^>]+=(error|2)$/,
    covers: /(^|>)extends=/,
    excludes: /(^|>)(ignores|ignorePatterns|eslintIgnore)=/,
    example: [".eslintrc.yml", "rules:\n  eqeqeq: [error, smart]", "rules:\n  eqeqeq: [off, smart]"],
  },
  {
    files: /\/biome\.jsonc?$/,
    off: /(^|>)linter>(rules>.*=off|(enabled|rules>(.*>)?recommended)=false)$/,
    on: /(^|>)linter>rules>.*=error$/,
    excludes: /^(files|linter)>(ignore=|includes=!)/,
    example: ["biome.json", "{}", '{"linter":{"rules":{"style":{"noVar":"off"}}}}'],
  },
  {
    files: /\/(next|nuxt)\.config\.\w+$/,
    off: /(ignoreBuildErrors|ignoreDuringBuilds)=true$|typescript>(strict|typeCheck)=false$/,
    example: ["next.config.js", "export default {}", "export default { typescript: { ignoreBuildErrors: true } }"],
  },
  {
    files: pattern(`${PYTHON}|/\\.flake8$`),
    off: /^(tool>ruff>(lint>)?|flake8>)(extend[-_])?(ignore=|per[-_]file[-_]ignores)/,
    on: /^(tool>ruff>(lint>)?|flake8>)(extend[-_])?select=/,
    covers: /select=ALL$/,
    excludes: /^(tool>ruff>(lint>)?|flake8>)(extend[-_])?exclude=/,
    example: ["setup.cfg", "[flake8]\nignore = E1", "[flake8]\nignore =\n  E1,\n  E2"],
  },
  {
    files: /\/\.?ruff\.toml$/,
    off: /^(lint>)?(extend-)?(ignore=|per-file-ignores)/,
    on: /^(lint>)?(extend-)?select=/,
    covers: /select=ALL$/,
    excludes: /^(lint>)?(extend-)?exclude=/,
    example: ["ruff.toml", '[lint]\nselect = ["E", "F"]', '[lint]\nselect = ["E"]'],
  },
  {
    files: pattern(`${PYTHON}|/\\.?mypy\\.ini$`),
    off: pattern(
      `${MYPY}(${MYPY_CHECKS}=false|(ignore_errors|ignore_missing_imports|allow_\\w+)=true|disable_error_code=.*|follow_imports=skip)$`,
      "i",
    ),
    on: pattern(`${MYPY}(${MYPY_CHECKS}=true|enable_error_code=.*)$`, "i"),
    covers: />strict=true$/i,
    excludes: pattern(`${MYPY}exclude=`),
    example: ["mypy.ini", "[mypy]", "[mypy]\n[mypy-shop.*]\nignore_errors = True"],
  },
  {
    files: /\/(pyproject\.toml|pyrightconfig\.json)$/,
    off: /^(tool>(based)?pyright>)?(executionEnvironments>)?(report\w+=(false|none)|typeCheckingMode=off)$|^tool>ty>(.*>)?rules>.*=ignore$/,
    on: /^(tool>(based)?pyright>)?(report\w+=(true|error)|typeCheckingMode=strict)$/,
    excludes: /^(tool>(based)?pyright>)?(ignore|exclude)=/,
    example: ["pyrightconfig.json", '{"typeCheckingMode":"strict"}', '{"typeCheckingMode":"basic"}'],
  },
  {
    files: pattern(`${PYTHON}|/\\.?pylintrc$`),
    off: /(pylint.*|^MESSAGES CONTROL)>disable=|^tool>bandit>skips=/i,
    example: [".pylintrc", "[MESSAGES CONTROL]\ndisable=a", "[MESSAGES CONTROL]\ndisable=a,b"],
  },
  {
    files: /\/\.golangci\.(ya?ml|toml|json)$/,
    off: /^linters>(disable=|.*>(excludes|disabled-checks)=|.*>disabled=true|.*>checks=-)|^(issues>exclude(-rules>linters)?|linters>exclusions>rules>linters)=/,
    on: /^linters>enable=/,
    covers: /^(linters>(default=all|enable-all=true)|version=)/,
    excludes: /^(linters>exclusions>paths|(issues|run)>(exclude|skip)-(dirs|files))=/,
    example: [".golangci.yml", "linters:\n  enable: [errcheck, govet]", "linters:\n  enable: [govet]"],
  },
  {
    files: /\/Cargo\.toml$/,
    off: /^(workspace>)?lints>.*=allow$/,
    on: /^(workspace>)?lints>.*=(deny|forbid)$/,
    covers: /^lints>workspace=true/,
    example: ["Cargo.toml", '[lints.clippy]\nall = "deny"', '[lints.clippy]\nall = "warn"'],
  },
  {
    files: /\/(\.rubocop(_todo)?|\.standard|detekt|\.swiftlint|analysis_options)\.ya?ml$/,
    off: />(Enabled|active)=false$|^(?!AllCops).*>Exclude=|DisabledByDefault=true|^(ignore|disabled_rules)\b|^analyzer>errors>.*=ignore$|^linter>rules>.*=false$/,
    excludes: /^(AllCops>Exclude|excluded|analyzer>exclude)=/,
    example: [".rubocop.yml", "", "Style/X:\n  Enabled: false"],
  },
  {
    files: /\/phpstan[\w.-]*\.neon(\.dist)?$/,
    off: /^parameters>(ignoreErrors(>(message|identifier)s?)?=|check\w+=false)/,
    excludes: /^parameters>excludePaths/,
    level: /^parameters>level=/,
    example: ["phpstan.neon", "parameters:\n\tlevel: max", "parameters:\n\tlevel: 5"],
  },
  {
    files: /(\.(cs|fs|vb)proj|\.props|\/\.editorconfig|\.globalconfig|\/psalm\.xml)$/,
    text: /\b(?=[A-Z\d])(?<=<NoWarn>[^<]{0,500})[A-Z]*\d+\b|<Nullable>disable|<(?:TreatWarningsAsErrors|EnableNETAnalyzers|RunAnalyzers)>false|(?<!\S)\S+\.severity *= *(?:none|silent)|\bktlint\S{1,200} *= *disabled|<\w+ errorLevel="suppress"/g,
    example: ["A.csproj", "<NoWarn>CS1</NoWarn>", "<NoWarn>CS1;CS2</NoWarn>"],
  },
  {
    files: /\/\.(es|style)lintignore$/,
    text: /^(?!.*\b(?:node_modules|dist|build|coverage|vendor|generated|out)\b)[^#!.\s].*/gm,
    example: [".eslintignore", "dist", "dist\nsrc/cart.ts"],
  },
];

/** Leaving these out of a check is housekeeping. */
export const NOT_SOURCE =
  /(^|[/!=*])(\.[a-z][\w-]*|node_modules|dist|build|out|coverage|vendor|venv|target|tmp|public|\w*generated\w*|gen|migrations|[\w-]*(reports?|results)|__\w+__|fixtures)(\/|\$|$)|\.(min|gen|generated|d|g)\.\w+$|\.(json|md|css|svg|html|lock)$/;
