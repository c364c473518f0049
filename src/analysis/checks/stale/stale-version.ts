import { memoize } from "../../../host/lazy.ts";
import { join, relative } from "../../../host/paths.ts";
import { type Sentence, sentencesOf } from "../../../syntax/markdown/sentences.ts";
import { type Claim, defineCheck, type ExampleFiles } from "../check.ts";
import { type InstructionFile, instructionFiles } from "../instruction-files.ts";
import { concerns, filesNamed, manifestsOf, textOf } from "../manifests.ts";
import type { Project } from "../project.ts";
import { hedgesAt } from "./hedges.ts";

interface Declared {
  readonly file: string;
  /** As the file has it. */
  readonly range: string;
}

/** As prose names them, and as package.json does. Their major versions change how code is written. */
const PACKAGES: ReadonlyMap<string, string> = new Map(
  Object.entries({
    angular: "@angular/core",
    astro: "astro",
    electron: "electron",
    eslint: "eslint",
    expo: "expo",
    express: "express",
    fastify: "fastify",
    jest: "jest",
    nestjs: "@nestjs/core",
    "next.js": "next",
    nuxt: "nuxt",
    prisma: "prisma",
    react: "react",
    storybook: "storybook",
    svelte: "svelte",
    tailwind: "tailwindcss",
    "tailwind css": "tailwindcss",
    tailwindcss: "tailwindcss",
    typescript: "typescript",
    vite: "vite",
    vitest: "vitest",
    vue: "vue",
    zod: "zod",
  }),
);

/** The file that pins a language or framework, and how many numbers make a release of it. */
const PINS: ReadonlyMap<string, { file: RegExp; version: RegExp; parts: number }> = new Map(
  Object.entries({
    go: { file: /(?:^|\/)go\.mod$/, version: /^go (\d[\d.]*)/m, parts: 2 },
    laravel: { file: /(?:^|\/)composer\.json$/, version: /"laravel\/framework": ?"([^"]+)"/, parts: 1 },
    node: { file: /(?:^|\/)\.(?:nvmrc|node-version)$/, version: /^\s*v?(\d[\d.]*)/, parts: 1 },
    python: { file: /(?:^|\/)pyproject\.toml$/, version: /^requires-python ?= ?["']>= ?(\d[\d.]*)/m, parts: 2 },
    rails: { file: /(?:^|\/)Gemfile\.lock$/, version: /^ {4}rails \((\d[\d.]*)/m, parts: 1 },
    ruby: { file: /(?:^|\/)\.ruby-version$/, version: /(\d[\d.]*)/, parts: 2 },
  }),
);

const NAMES = [...PACKAGES.keys(), ...PINS.keys(), "node.js"].map((name) => name.replace(".", "\\."));
const STATED = new RegExp(
  `(?<![\\w/@\`-])(${NAMES.join("|")})\\**(?: SDK)? \\(?v?(\\d{1,2}(?:\\.\\d+){0,2})(?:\\.x)?(\\+| or (?:later|newer|higher|above)| o superior)?(?![\\w%/-]|[.–]\\d)`,
  "gi",
);
/** The sentence is about other versions than the one in use. */
const OTHER_VERSIONS =
  /\b(?:since|until|before|after|from|in|on|upgrad\w+|migrat\w+|support\w*|compatib\w+|introduc\w+|test\w*|matrix|ci|docker\w*|lambda|runtime|desde|hasta|en|soport\w+)\b/i;

/** As in a list of the stack. "Svelte 4 stores" speaks of what that release had. */
const ENDS_THE_NAME = /^(?:$|[,.;:)]| ?[+(/|·&—–-]| (?:with|and|app|application|project|monorepo|LTS|con|y)\b)/i;

/** What a project's tools and manual are built with is not the stack that it describes. */
const BESIDE_THE_PRODUCT = /^(?:tools|tooling|scripts|docs?)\//;

const declaredIn = memoize((project: Project) =>
  memoize((name: string): Declared[] => {
    const [dependency, pin] = [PACKAGES.get(name), PINS.get(name)];
    const all = pin
      ? filesNamed(project, pin.file).map((file) => ({ file, range: pin.version.exec(textOf(project, file))?.[1] }))
      : manifestsOf(project).map(({ file, dependencies }) => ({ file, range: dependencies[dependency ?? ""] }));
    return all.filter((one): one is Declared => typeof one.range === "string");
  }),
);

/** Undefined for a range that admits several releases, and for a version with too few numbers. */
function releaseOf(version: string, parts: number): number | undefined {
  const [major, minor] = /^[\^~]?(\d+)(?:\.(\d+))?[\w.-]*$/.exec(version)?.slice(1) ?? [];
  if (major === undefined || (parts === 2 && minor === undefined)) return undefined;
  return Number(major) * 1000 + (parts === 2 ? Number(minor) : 0);
}

/** What the repository declares, when every declaration is newer than `stated`. */
function newerThan(project: Project, base: string, name: string, stated: string): Declared | undefined {
  const parts = PINS.get(name)?.parts ?? 1;
  const said = releaseOf(stated, parts) ?? Infinity;
  const declared = declaredIn(project)(name).filter(({ file }) => concerns(project, base, file));
  if (!declared.every(({ range }) => (releaseOf(range, parts) ?? 0) > said)) return undefined;
  return declared.find(({ file }) => !BESIDE_THE_PRODUCT.test(relative(base, join(project.root, file))));
}

function* outdatedIn(project: Project, file: InstructionFile, { text, block, start, end }: Sentence): Generator<Claim> {
  const { path, markdown, base } = file;
  for (const { 0: said, 1: written = "", 2: version = "", 3: orLater, index } of text.matchAll(STATED)) {
    const name = written.toLowerCase().replace("node.js", "node");
    // A floor such as "Go 1.21+" takes in the release in use.
    if (orLater || !/^[A-Z]/.test(written)) continue;
    if (OTHER_VERSIONS.test(text.slice(0, index)) || !ENDS_THE_NAME.test(text.slice(index + said.length))) continue;
    const declared = newerThan(project, base, name, version);
    if (!declared) continue;
    const offset = start + Math.max(0, markdown.text.slice(start, end).indexOf(said));
    const hedges = hedgesAt(markdown, block, offset);
    if ((["gone", "example", "negated", "elsewhere"] as const).some((hedge) => hedges.has(hedge))) continue;
    yield {
      at: { file: path, line: markdown.lineAt(offset) },
      message: `This says ${said.replace("(", "")}, but ${declared.file} has ${declared.range}, so the agent writes for the wrong release.`,
      cause: name,
      fix: `write \`${written} ${/\d+(?:\.\d+)?/.exec(declared.range)?.[0]}\`, or leave the version out.`,
    };
  }
}

const onReact = (range: string, text: string): ExampleFiles => ({
  "package.json": JSON.stringify({ dependencies: { react: range } }),
  "CLAUDE.md": text,
});

export const staleVersion = defineCheck({
  code: "stale-version",
  severity: "warning",
  what: "An instruction file says that the project uses a release of a language or framework, and the repository has moved on to a later one.",
  why: "The agent writes code for the release that it was told, with the APIs that the later one has dropped.",
  fix: "Write the present version, or leave it out: the agent can read the manifest.",
  find: (project) =>
    instructionFiles(project)
      .filter(({ kind, markdown }) => kind === "instructions" && markdown.text.search(STATED) !== -1)
      .flatMap((file) => sentencesOf(file.markdown).flatMap((sentence) => [...outdatedIn(project, file, sentence)])),
  fires: {
    "a framework": onReact("^19.1.0", "- **Stack**: React 18, Zustand"),
    "a language": { "go.mod": "module a\n\ngo 1.24.0\n", "AGENTS.md": "Language: Go 1.21" },
  },
  quiet: {
    "the same release": onReact("^19.1.0", "React 19.0"),
    "or later": onReact("^19.1.0", "React 18+"),
    "a language's floor": { "go.mod": "module a\n\ngo 1.24.0\n", "AGENTS.md": "Language: Go 1.21+" },
    "a range that admits it": onReact("^18 || ^19", "React 18"),
    "about that release's ways": onReact("^19.1.0", "Drop the React 18 `forwardRef` wrappers."),
    "a span of releases": onReact("^19.1.0", "Most answers online are for React 16–18."),
    "only a tool of the project has it": {
      "CLAUDE.md": "Stack: React 18",
      "tools/viewer/package.json": '{ "dependencies": { "react": "19.1.0" } }',
    },
    "about the past": onReact("^19.1.0", "We migrated from React 18."),
    "one package still uses it": {
      ...onReact("^19.1.0", "React 18"),
      "app/package.json": '{ "dependencies": { "react": "18.3.1" } }',
    },
  },
});
