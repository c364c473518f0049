// Keeps a repository's own formatters and linters green after `sync`. They cannot agree on one layout, and a file that
// they rewrote would count as drift, so each is told to skip the files that `sync` lays out.

import { type Host, readText } from "../../../host/host.ts";
import { join } from "../../../host/paths.ts";
import type { Placement } from "../../../knowledge/agents/locks.ts";
import { GUARD_FOLDER } from "../../../knowledge/policy/installed-files.ts";
import { parseJson, valueAt } from "../../../syntax/formats/json.ts";
import type { Notice } from "../plan.ts";

const namesAt = (host: Host, root: string, pattern: RegExp): string[] =>
  host.list(root).flatMap(({ name }) => (pattern.test(name) ? name : []));

/** The files for formatters to skip. A marked block of Markdown needs no entry, since formatters accept it as it is. */
function laidOut(placements: readonly Placement[]): string[] {
  const files = placements.flatMap(({ kind, file }) => (kind === "block" || kind === "script" ? [] : file));
  // Rule files come and go with the rules, so one pattern stands for them all.
  const patterns = files.map((file) => file.replace(/\/cerrojo[^/]*\.(md|yml)$/, "/cerrojo*.$1"));
  return [...new Set(patterns)]
    .filter((file) => !file.startsWith(`${GUARD_FOLDER}/`) && /\.(js|jsonc?|md|ya?ml)$/.test(file))
    .sort();
}

function forPrettier(host: Host, root: string, files: readonly string[]): Placement[] {
  const runsIt = (name: string): boolean => /\bprettier\b/.test(readText(host, join(root, name)) ?? "");
  const isInUse =
    namesAt(host, root, /^(\.prettier(rc|ignore)|prettier\.config\.)/).length > 0 ||
    namesAt(host, root, /^(package\.(json5?|yaml)|\.pre-commit-config\.yaml|\.?lefthook\.\w+|Makefile|justfile)$/).some(
      runsIt,
    );
  const text = [`${GUARD_FOLDER}/`, ...files.map((file) => `/${file}`)].join("\n");
  return isInUse ? [{ kind: "block", file: ".prettierignore", text }] : [];
}

/** Biome has no ignore file. The new entry is not laid out as Biome would, so its own settings are skipped too. */
function forBiome(host: Host, root: string, files: readonly string[]): Placement[] {
  const [file] = namesAt(host, root, /^\.?biome\.jsonc?$/);
  if (!file) return [];
  const settings = readText(host, join(root, file)) ?? "";
  const manifest = parseJson(readText(host, join(root, "package.json")) ?? "").value;
  const version = valueAt(manifest, ["devDependencies", "@biomejs/biome"]) ?? /schemas\/(\d)/.exec(settings)?.[1];
  const paths = [`${GUARD_FOLDER}/**`, ...files.filter((name) => /\.js(on)?$/.test(name)), file];
  const off = { enabled: false };
  const value = /^\D*[01]\b/.test(String(version))
    ? { include: paths, formatter: off, linter: off, organizeImports: off }
    : { includes: paths, formatter: off, linter: off, assist: off };
  return [{ kind: "json-item", file, at: ["overrides"], value, comments: true }];
}

const eslintSettings = (host: Host, root: string): string | undefined =>
  namesAt(host, root, /^eslint\.config\.[cm]?[jt]s$/)[0];

/** ESLint 10 takes the settings nearest to each file. Earlier releases obey the comment at the top of each bundle. */
const forEslint = (host: Host, root: string): Placement[] =>
  eslintSettings(host, root)
    ? [
        {
          kind: "file",
          file: `${GUARD_FOLDER}/eslint.config.mjs`,
          text: '/* eslint-disable */\n// Written by `cerrojo sync`.\nexport default [{ ignores: ["**"] }];\n',
        },
      ]
    : [];

/** `host` shows the project without what `sync` wrote, and `placements` are all that it is about to write. */
export function formatterPlacements(host: Host, root: string, placements: readonly Placement[]): Placement[] {
  const files = laidOut(placements);
  const biome = forBiome(host, root, files);
  return [...biome, ...forPrettier(host, root, laidOut([...placements, ...biome])), ...forEslint(host, root)];
}

/** Before release 10, linting with type information fails on a file outside the project, whatever its comments say. */
export function formatterNotices(host: Host, root: string): Notice[] {
  const file = eslintSettings(host, root);
  const settings = (file && readText(host, join(root, file))) ?? "";
  const isBeforeTen = /"eslint":\s*"\D*[89]\b/.test(readText(host, join(root, "package.json")) ?? "");
  if (!isBeforeTen || !/\bproject(Service)?\s*:/.test(settings) || settings.includes(GUARD_FOLDER)) return [];
  return [
    { level: "step", text: `Add \`{ ignores: ["${GUARD_FOLDER}/"] }\` to ${file}, which lints with type information.` },
  ];
}
