/** The words of a heading or label that we understand. One word outside these tables may limit the bans below it. */
import { lazy } from "../../../host/lazy.ts";
import { isAmong } from "./words.ts";

/** Words that say "here are rules", and nothing about where they hold. */
const GENERAL = `
  a an the and of to for in on with at before when while what how do doing not no don t s all any every always never
  must should you your we our it this these are is be
  rule guideline guide guidance guardrail instruction convention standard style practice principle preference
  requirement constraint restriction boundary expectation behavior behaviour discipline hygiene philosophy invariant
  agreement house ground team norm etiquette habit housekeeping commandment law limit red line lesson advice
  note tip gotcha pitfall mistake reminder warning consideration checklist check pattern anti idiom thing
  avoid forbidden prohibited banned required important critical key hard strict mandatory essential absolute golden
  non negotiable general global basic default standing universal permanent best good clean modern learned enforced
  enforcement explicit specific other additional misc extra wide everywhere cross cutting
  quick reference summary overview start here read first follow following apply doubt verify use using usage project
  repo codebase monorepo workspace code coding programming language lang development dev developer engineering
  implementation contributing contribution contributor working work writing making change generate generation
  workflow operating operational automation quality safety correctness compliance architecture tech technology stack
  tooling ai assistant llm claude codex copilot cursor gemini md
  de del la le los y e et und regla regra regel regeln règle convencion convencione convenção convenções
  konventionen estilo código codigo generale gerai geral importante nota wichtige grundsätze desarrollo padrõe
  princípio principio básico buena boa práctica prática bonne pratique proyecto projeto projet restriccione
  arquitectura erreur eviter éviter l d équipe equipe equipo
  规范 规则 約定 约定 原则 要求 约束 指南 注意 事项 事項 重要 核心 通用 基本 项目 开发 代码 编码 风格 质量 禁止 最佳实践 与 和
  ルール 規約 方針 原則 ガイドライン コーディング コード スタイル 開発 実装 プロジェクト 運用 ワークフロー の 点
  규칙 컨벤션 원칙 가이드 코딩 코드 스타일 개발 프로젝트 주의 사항 핵심 금지`;
/** These are general in "Core rules". By themselves, as in "Core" or "Main process", they name a part of the code. */
const ALSO_PARTS =
  "core common shared base main process feature tool agent action repository contract protocol directive policy";

/** Each row: the bans that belong to a topic, by their effect and words, and the words for that topic. */
const TOPICS: readonly (readonly [RegExp, string])[] = [
  [
    /^(?:commit|push|skip-hooks|discard-work|run (?:git|gh|glab))\b/,
    `git github commit committing push pushing branch branching history stage staging file explicitly version control
    source vcs hook pre gate operation command strategy message format formatting conventional mensaje mensagen
    提交 信息 コミット メッセージ 커밋 메시지`,
  ],
  [/^(?:push|skip-hooks|run (?:git|gh|glab))\b/, "pr pull request merge merging"],
  [
    /^(?:run (?!git|gh|glab)|dependency|operate|tool)/,
    `command run running build building test testing unit lint linting type check checking format formatting formatter
    setup install environment package manager management dependency runtime script release publishing python node js
    javascript typescript npm yarn pnpm bun uv laravel boost comando 命令 检查 类型 包管理 コマンド パッケージ マネージャー 管理 명령어`,
  ],
  [/^operate/, "deploy deployment release releasing publishing production"],
  [
    /^(?:write|change|create|delete|read) /,
    "file folder directory structure layout organization generated protected modification",
  ],
  [/^(?:import|dependency) /, "import dependency package library module api"],
  [
    /^(?:add|import|silence-checker) /,
    `lint linting linter eslint oxlint biome ultracite ruff clippy formatting syntax consistency variable constant
    pre commit committing pushing node js csharp swift dart scala elixir cpp`,
  ],
  [/export|require|`[a-z]+\.[a-z]+`/, "import export module esm"],
  [
    /\b(?:any|enums?|as|type|namespaces?)\b|@ts-|lint|null|Optional|Union/i,
    "type typing typed hint annotation system checking 类型 型 타입 tipado",
  ],
  [/console|(?<!s)print|log|puts|dbg|debugger/i, "log logging logger debug debugging observability 日志 ログ 로깅"],
  [/except|catch|unwrap|expect|panic|Fatal|StackTrace/i, "error exception handling library 错误处理 エラー"],
  [
    /eval|exec|innerHTML|shell|pickle|system|secret|\.env|reject|sudo/i,
    "security xss prevention secret environment variable 安全 seguridad",
  ],
  [/style|!important|@apply/, "css styling ui tailwind tailwindcss"],
  [/select \*|migrat|database|prisma|alembic|query/i, "database db sql sqlalchemy query migration schema"],
  [
    /React|\buse[A-Z]|class comp|innerHTML|<img|inline style/,
    "react next jsx component hook state management frontend ui",
  ],
  [/\*?\bng[A-Z]|@(?:Input|Output|Host|View|Content)/, "angular signal input output template state management query"],
  [/\.only|\.skip|^weaken-tests|waitForTimeout|sleep/i, "unit integration e2e playwright vitest jest 单元"],
  [/^weaken-tests/, "test testing integrity tdd"],
];

/** Chinese, Japanese and Korean put no spaces between the words of a title. */
const UNSPACED = /[\u3040-\ud7af]+/g;
const unspacedWords = lazy(
  () => new RegExp([GENERAL, ...TOPICS.map(([, words]) => words)].join(" ").match(UNSPACED)?.join("|") ?? "", "g"),
);

const wordsOf = (text: string): string[] =>
  text
    .toLowerCase()
    .replace("strict mode", "")
    .replace(UNSPACED, (run) => ` ${run.replace(unspacedWords(), " $& ")} `)
    .match(/[a-zà-ÿ][a-zà-ÿ\d]*|[\u0370-\u1fff\u3040-\ud7af]+/g) ?? [];

const singulars = (word: string): string[] => [word, word.replace(/s$/, ""), word.replace(/ies$/, "y")];

/** The words of `title` that are not general, not about `ban` (its effect, then its own words) and not in `home`. */
export function unknownWords(title: string, ban: string, home: string): string[] {
  const own = new Set(wordsOf(`${ban} ${home}`));
  const isKnown = (word: string): boolean =>
    own.has(word) || isAmong(word, GENERAL) || TOPICS.some(([bans, topic]) => isAmong(word, topic) && bans.test(ban));
  const isPart = (word: string): boolean => singulars(word).some((form) => isAmong(form, ALSO_PARTS));
  const words = wordsOf(title);
  const unknown = words.filter((word) => !singulars(word).some(isKnown));
  return words.every(isPart) ? unknown : unknown.filter((word) => !isPart(word));
}
