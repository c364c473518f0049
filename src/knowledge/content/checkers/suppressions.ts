/** A comment or attribute that turns a checker off inside a source file. */
export interface Suppression {
  /** Two of one checker count as the same thing, so one may replace the other. */
  readonly checker: string;
  /** Names from `LANGUAGES`, separated by spaces. */
  readonly languages: string;
  /** Matches where a comment's text starts, so that a comment which only mentions it does not count. */
  readonly comment?: RegExp;
  /** Matches code, in which strings are blank. It has the `g` flag. */
  readonly code?: RegExp;
  readonly example: readonly [file: string, text: string];
}

const WEB = "javascript css markup";
const JVM = "java kotlin";

export const SUPPRESSIONS: readonly Suppression[] = [
  {
    checker: "TypeScript",
    languages: "javascript",
    comment: /^@ts-(ignore|nocheck|expect-error)\b/,
    example: ["a.ts", "// @ts-ignore"],
  },
  {
    ...{ checker: "the linter", languages: WEB },
    comment:
      /^((es|ox|style)lint-disable|biome-ignore(?!-end| format)|deno-lint-ignore|tslint:disable|svelte-ignore|@vue-(ignore|expect-error)|\$Flow(FixMe|Ignore|ExpectedError)|jshint ignore)[\w-]*|^eslint\s+[\w@/-]+"?:\s*\[?["']?(off|0)\b/,
    example: ["a.tsx", "{/* eslint-disable-next-line */}"],
  },
  {
    ...{ checker: "the type checker", languages: "python" },
    comment:
      /^(type|pyright|ty|pyrefly): ?ignore\b|^mypy: ?(ignore-errors|disable-error-code|allow-)|^pyright: ?(basic|report\w+=(false|none))|^pyre-(ignore|fixme)|^pytype: ?disable/,
    code: /@(?:typing\.)?no_type_check\b/g,
    example: ["a.py", "a = b  # why  # type: ignore[x]"],
  },
  {
    ...{ checker: "the linter", languages: "python" },
    comment: /^((ruff|flake8): ?)?noqa\b|^pylint: ?(disable|skip-file)|^ruff: ?(disable|ignore)|^nosec\b/i,
    example: ["a.py", "import a  # NOQA: F401"],
  },
  {
    checker: "the linter",
    languages: "go",
    comment: /^nolint\b|^lint:(file-)?ignore\b|^#?nosec\b|^revive:disable|^gosec:disable/,
    example: ["a.go", "f() //nolint:errcheck"],
  },
  {
    checker: "the compiler",
    languages: "rust",
    code: /#!?\[\s*(?:cfg_attr\([^\]]{0,200}?\b)?(?:allow|expect)(?=\s*\()/g,
    example: ["a.rs", "#![cfg_attr(test, allow(unused))]"],
  },
  {
    checker: "the linter",
    languages: "ruby",
    comment: /^(rubocop|standard) ?: ?(disable|todo)\b|^typed: (ignore|false)\b|^steep:ignore|^:reek:/,
    example: ["a.rb", "a # rubocop:disable Style/X"],
  },
  {
    ...{ checker: "the checker", languages: "php" },
    comment:
      /^@?(phpstan-ignore|psalm-suppress|phpcs: ?(ignore|disable)|codingStandardsIgnore(?!End)|phan-suppress|SuppressWarnings|noinspection)[\w-]*/,
    example: ["a.php", "/**\n * Why.\n * @phpstan-ignore-next-line\n */"],
  },
  {
    checker: "the compiler",
    languages: JVM,
    code: /@(?:file:)?(?:[\w.]+\.)?Suppress(?:Warnings|FBWarnings|Lint)?(?=\s*\()/g,
    comment: /^(NOPMD|CHECKSTYLE[:.]\s?OFF|noinspection|ktlint-disable)\b/,
    example: ["A.kt", '@file:Suppress("unused")'],
  },
  {
    ...{ checker: "the compiler", languages: "csharp", comment: /^ReSharper disable\b/ },
    code: /#\s*(?:pragma\s+warning|nullable)\s+disable\b|\b(?:Unconditional)?SuppressMessage(?:Attribute)?(?=\s*\()/g,
    example: ["A.cs", "#pragma warning disable CS0168"],
  },
  {
    ...{ checker: "the compiler", languages: "c", comment: /^(NOLINT(?!END)\w*|cppcheck-suppress)\b/ },
    code: /#\s*pragma\s+(?:(?:GCC|clang)\s+diagnostic\s+ignored|warning\s*\(\s*disable)/g,
    example: ["a.c", "f(); // NOLINT"],
  },
  {
    checker: "the linter",
    languages: "swift",
    comment: /^swiftlint:disable\b/,
    example: ["a.swift", "// swiftlint:disable all"],
  },
  {
    checker: "the analyzer",
    languages: "dart",
    comment: /^ignore(_for_file)?:/,
    example: ["a.dart", "// ignore: unused_import"],
  },
  {
    ...{ checker: "the linter", languages: "shell hcl" },
    comment:
      /^(shellcheck disable|hadolint ignore|yamllint disable|tflint-ignore|(tfsec|trivy):ignore|checkov:skip|zizmor: ignore|credo:disable)\b/,
    example: ["a.sh", "# shellcheck disable=SC2086"],
  },
  {
    checker: "the scanner",
    languages: `${JVM} javascript python go ruby php csharp c`,
    comment: /^(NOSONAR|nosemgrep)\b/,
    example: ["A.java", "f(); // NOSONAR"],
  },
];
