import { basename, dirname, join, resolve } from "../../../host/paths.ts";
import { lex } from "../../../syntax/source/lex.ts";
import { type Setting, settingsIn } from "../../../syntax/source/settings.ts";
import { foldersAbove, type ImportLanguage, nearestFile, type Project, stringsAfter } from "./language.ts";

const OPENING =
  /(?:(?<![.\w$])(?:import\s*(?:\(\s*)?|require\s*\(\s*)|(?<=[\s}*])from\s*|\b(?:require|import)Actual\s*\(\s*)(?=["'`])/g;
const EXTENSIONS = [".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts", ".d.ts", ".json", ".vue", ".svelte"];
const MAX_EXTENDS = 8;

const settingsAt = (path: string, { disk }: Project): Setting[] =>
  settingsIn({ path, text: disk.text(path) ?? "" }) ?? [];

/** TypeScript lets `./a.js` stand for `a.ts`. */
function existing(path: string, { disk }: Project): string | undefined {
  const stem = path.replace(/\.[cm]?jsx?$/, "");
  const spellings = [stem, join(path, "index")].flatMap((each) => EXTENSIONS.map((extension) => each + extension));
  return [path, ...spellings].find((each) => disk.kind(each) === "file");
}

function fileAt(paths: readonly string[], project: Project): string[] {
  const found = paths.flatMap((path) => existing(path, project) ?? []);
  const [first] = paths;
  if (found.length > 0 || first === undefined) return found.slice(0, 1);
  return [project.disk.kind(first) === "folder" ? join(first, "index.ts") : first, `${first}.ts`];
}

/** The settings of a tsconfig file, then those of the files that it extends or refers to. */
function configChain(file: string, project: Project): { folder: string; settings: Setting[] }[] {
  const files = [file];
  const chain: { folder: string; settings: Setting[] }[] = [];
  for (const each of files) {
    const [folder, settings] = [dirname(each), settingsAt(each, project)];
    chain.push({ folder, settings });
    for (const { name, value } of settings) {
      if (!/^(extends|references>path)$/.test(name) || !value.startsWith(".") || files.length >= MAX_EXTENDS) continue;
      files.push(resolve(folder, value.endsWith(".json") ? value : `${value}.json`));
    }
  }
  return chain;
}

/** Where the aliases under `prefix` send `name`. An exact alias wins, and then the longest. */
function aliased(name: string, settings: readonly Setting[], prefix: string): string[] {
  const fitting = settings.flatMap((setting) => {
    const alias = setting.name.startsWith(prefix) ? setting.name.slice(prefix.length).split(">")[0] : undefined;
    const [start = "", end] = alias?.split("*") ?? [];
    if (!alias || !(end === undefined ? name === start : name.startsWith(start) && name.endsWith(end))) return [];
    const path = setting.value.replace("*", () => name.slice(start.length, name.length - (end ?? "").length));
    return { path, rank: end === undefined ? Number.MAX_VALUE : start.length };
  });
  const best = Math.max(...fitting.map(({ rank }) => rank));
  return fitting.filter(({ rank }) => rank === best).map(({ path }) => path);
}

function byTypeScript(name: string, file: string, project: Project): string[] {
  const config = nearestFile("tsconfig.json", file, project) ?? nearestFile("jsconfig.json", file, project);
  const chain = config ? configChain(config, project) : [];
  const [base] = chain.flatMap(({ folder, settings }) =>
    settings.filter((one) => one.name === "compilerOptions>baseUrl").map(({ value }) => resolve(folder, value)),
  );
  for (const { folder, settings } of chain) {
    const paths = aliased(name, settings, "compilerOptions>paths>").map((path) => resolve(base ?? folder, path));
    if (paths.length > 0) return fileAt(paths, project);
  }
  return [(base && existing(join(base, name), project)) || []].flat();
}

function byManifest(name: string, file: string, project: Project): string[] {
  const manifest = name.startsWith("#") ? nearestFile("package.json", file, project) : undefined;
  const paths = manifest ? aliased(name, settingsAt(manifest, project), "imports>") : [];
  return fileAt(
    paths.map((path) => resolve(dirname(manifest ?? ""), path)),
    project,
  );
}

/** A bundler's settings are a program, so its aliases are taken by convention: `@/`, `~/` and SvelteKit's `$lib/`. */
function byConvention(name: string, file: string, project: Project): string[] {
  const rest = name.match(/^(?:[@~]\/|\$(?=lib\/))(.*)/)?.[1];
  const paths = foldersAbove(file, project).flatMap((folder) =>
    rest === undefined ? [] : [join(folder, "src", rest), join(folder, rest)],
  );
  return paths.flatMap((path) => existing(path, project) ?? []).slice(0, 1);
}

function byWorkspace(name: string, _file: string, project: Project): string[] {
  return project.nearModules().flatMap((path) => {
    const own =
      basename(path) === "package.json" && settingsAt(path, project).find((one) => one.name === "name")?.value;
    if (!own || !`${name}/`.startsWith(`${own}/`)) return [];
    const inside = ["", "src"].map((folder) => join(dirname(path), folder, name.slice(own.length)));
    return fileAt(inside, project);
  });
}

export const javascript: ImportLanguage = {
  languages: ["javascript"],
  separator: "/",
  importsIn: (source) => stringsAfter(OPENING, lex(source)),
  resolve(written, { path }, project) {
    const name = written.replace(/\?.*|^npm:/g, "");
    if (/^\.\.?(\/|$)/.test(name)) return { files: fileAt([resolve(dirname(path), name)], project) };
    for (const find of [byManifest, byTypeScript, byConvention, byWorkspace]) {
      const files = find(name, path, project);
      if (files.length > 0) return { name, files };
    }
    return { name, files: [] };
  },
  example: [
    "a.ts",
    'import a, { type B } from "a";\nimport "b";\nexport * from \'c\';\nawait import(`d`); x = require("e"); Array.from("no");',
    ["a", "b", "c", "d", "e"],
  ],
};
