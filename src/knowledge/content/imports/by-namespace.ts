// The languages in which each file declares its namespace, wherever it lies.

import { memoize } from "../../../host/lazy.ts";
import { basename, dirname, extname, join, resolve } from "../../../host/paths.ts";
import { groupsOf } from "../../../syntax/formats/groups.ts";
import { depthInBlocks } from "../../../syntax/source/brackets.ts";
import { lex } from "../../../syntax/source/lex.ts";
import { settingsIn } from "../../../syntax/source/settings.ts";
import type { Source } from "../source.ts";
import { type Import, type ImportLanguage, namesInTree, nearestFile, type Project, stringsAfter } from "./language.ts";

const DECLARATION = /^(?:<\?php\s+|[ \t]*)(?:package|namespace)[ \t]+([\w.\\]+)/m;

/** The folders near the rule's modules, each with the namespace that its first file declares. */
const namespacesIn = memoize((project: Project) => {
  const sources = project.nearModules().filter((file) => /\.(java|kt|cs|php)$/.test(file));
  return groupsOf(sources, dirname).map((files) => {
    const declared = (file: string): string | undefined => project.disk.text(file)?.match(DECLARATION)?.[1];
    return { files, namespace: declared(files[0]) ?? declared(files.at(-1) ?? "") };
  });
});

function declaring(name: string, separator: string, project: Project): string[] {
  return namespacesIn(project).flatMap(({ files, namespace }) => {
    if (!namespace || !(name + separator).startsWith(namespace + separator)) return [];
    const [member = ""] = name.slice(namespace.length + 1).split(separator);
    if (member === "" || member === "*") return files;
    const named = files.filter((file) => basename(file, extname(file)) === member);
    // Kotlin and C# let a file declare what its name does not say.
    const declaration = new RegExp(
      String.raw`\b(class|interface|object|record|enum|struct|fun|val|typealias) ${member}\b`,
    );
    return named.length > 0 ? named : files.filter((file) => declaration.test(project.disk.text(file) ?? ""));
  });
}

/** Where a class that does not exist yet would lie, if the folders follow the namespaces as they do for `source`. */
function byLayout(name: string, { path, text }: Source): string[] {
  const own = text.match(DECLARATION)?.[1]?.replaceAll(".", "/") ?? "";
  const parts = name.split(".");
  const last = parts.findIndex((part) => /^[A-Z*]/.test(part));
  if (!dirname(path).endsWith(`/${own}`) || parts[0] !== own.split("/")[0]) return [];
  return [join(dirname(path).slice(0, -own.length), ...parts.slice(0, last + 1 || undefined)) + extname(path)];
}

const named = (matches: Iterable<RegExpExecArray>): Import[] =>
  Array.from(matches, ({ 0: whole, 1: name = whole, index }) => ({ name, offset: index }));

const jvm: ImportLanguage = {
  languages: ["java", "kotlin"],
  separator: ".",
  // A full name needs no import.
  importsIn: (source) =>
    named(lex(source).code.matchAll(/\bimport\s+(?:static\s+)?([\w.]+\*?)|(?<![\w.])(?:[a-z]\w*\.){2,9}[A-Z]\w*/g)),
  resolve(name, source, project) {
    const files = declaring(name, ".", project);
    return { name, files: files.length > 0 ? files : byLayout(name, source) };
  },
  example: [
    "A.java",
    "package x.y.z;\nimport static a.B.c;\nimport d.*;\nclass A { e.f.G g; }",
    ["a.B.c", "d.*", "e.f.G"],
  ],
};

const csharp: ImportLanguage = {
  languages: ["csharp"],
  separator: ".",
  importsIn: (source) =>
    named(
      lex(source).code.matchAll(
        /\busing\s+(?:static\s+)?(?:\w+\s*=\s*)?(?:global::)?([\w.]+)(?=\s*[;<])|(?<![\w.]|namespace )[A-Z]\w*(?:\.[A-Z]\w*){2,9}/g,
      ),
    ),
  resolve: (name, _, project) => ({ name, files: declaring(name, ".", project) }),
  example: [
    "A.cs",
    "global using A.B;\nusing static C.D;\nusing E = F.G<int>;\nusing var no = No();",
    ["A.B", "C.D", "F.G"],
  ],
};

function byComposer(name: string, file: string, project: Project): string[] {
  const path = nearestFile("composer.json", file, project);
  return (path ? (settingsIn({ path, text: project.disk.text(path) ?? "" }) ?? []) : []).flatMap((setting) => {
    const prefix = setting.name.match(/^autoload(?:-dev)?>psr-4>(.+)/)?.[1]?.replaceAll("\\\\", "\\");
    if (!prefix || !name.startsWith(prefix)) return [];
    const found = join(dirname(path ?? ""), setting.value, name.slice(prefix.length).replaceAll("\\", "/"));
    return project.disk.kind(found) === "folder" ? join(found, "index.php") : `${found}.php`;
  });
}

const php: ImportLanguage = {
  languages: ["php"],
  separator: "\\",
  importsIn(source) {
    const { code } = lex(source);
    // Inside a class, `use` takes in a trait by a name that is not absolute.
    const depthAt = depthInBlocks(source, /\b(?:class|trait|enum)\s+\w[^{;]{0,500}/g);
    const used = [...code.matchAll(/\buse\s+([\w\\][^;]*)|(?<![\w\\])\\\w+(?:\\\w+)+/g)].flatMap(
      ({ 0: whole, 1: tree, index: offset }) =>
        namesInTree(tree ?? whole)
          .filter((name) => name.startsWith("\\") || depthAt(offset) === 0)
          .map((name) => ({ name: name.replace(/^\\/, ""), offset })),
    );
    const included = stringsAfter(/\b(?:require|include)(?:_once)?[ (]*(?:__DIR__\s*\.\s*)?(?=["'])/g, lex(source));
    return [...used, ...included.map((one) => ({ ...one, name: `./${one.name}` }))];
  },
  resolve(name, { path }, project) {
    if (name.startsWith("./")) return { files: [resolve(dirname(path), name)] };
    const files = byComposer(name, path, project);
    return { name, files: files.length > 0 ? files : declaring(name, "\\", project) };
  },
  example: [
    "a.php",
    "<?php\nuse A\\{B, C as D};\nuse function E\\f;\nclass X { use No; function g() { new \\G\\H(); } }\nrequire 'i.php';",
    ["A\\B", "A\\C", "E\\f", "G\\H", "./i.php"],
  ],
};

export const byNamespace: readonly ImportLanguage[] = [jvm, csharp, php];
