// The languages in which a module's name says where its file is.

import { basename, dirname, join, relative, resolve } from "../../../host/paths.ts";
import { depthInBlocks } from "../../../syntax/source/brackets.ts";
import { lex } from "../../../syntax/source/lex.ts";
import {
  foldersAbove,
  type Import,
  type ImportLanguage,
  namesInTree,
  nearestFile,
  type Project,
  stringsAfter,
} from "./language.ts";

/** The file of the longest start of `parts` that is a module. `spellings` gives the files that a module may be. */
function deepestModule(
  top: string,
  parts: readonly string[],
  spellings: (path: string) => string[],
  { disk }: Project,
) {
  // Nothing lies below the first part that is no folder.
  const last = parts.findIndex((_, at) => disk.kind(join(top, ...parts.slice(0, at + 1))) !== "folder");
  for (let count = last + 1 || parts.length; count >= 0; count--) {
    const path = join(top, ...parts.slice(0, count));
    const file = spellings(path).find((each) => disk.kind(each) === "file");
    if (file || (count > 0 && disk.kind(path) === "folder")) return [file ?? spellings(path).at(-1) ?? path];
  }
  return [];
}

const PYTHON_STATEMENT = /(?:^|[;:])[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import\b[ \t]*(\([^)]*\)|(?:[^\n;\\]|\\\n)*)/gm;

const python: ImportLanguage = {
  languages: ["python"],
  separator: ".",
  importsIn(source) {
    const stated = [...lex(source).code.matchAll(PYTHON_STATEMENT)].flatMap(({ 1: from, 2: list = "", index }) => {
      const prefix = from === undefined ? "" : from.endsWith(".") ? from : `${from}.`;
      return namesInTree(list.replace(/[()\\]/g, " ")).map((name) => ({ name: prefix + name, offset: index }));
    });
    return [...stated, ...stringsAfter(/\b(?:import_module|__import__)\(\s*(?=["'])/g, lex(source))];
  },
  resolve(name, { path }, project) {
    const { disk } = project;
    const dots = name.match(/^\.*/)?.[0].length ?? 0;
    const parts = name.slice(dots).split(".");
    const spellings = (module: string): string[] => [`${module}.py`, `${module}.pyi`, join(module, "__init__.py")];
    const folders = foldersAbove(path, project);
    const tops = folders.filter((folder) => folder === project.root || !disk.kind(join(folder, "__init__.py")));
    if (dots > 0) {
      const from = resolve(dirname(path), "../".repeat(dots - 1));
      const [top = project.root] = tops.filter((folder) => !relative(folder, from).startsWith("..") && folder !== from);
      const files = deepestModule(from, parts, spellings, project);
      return { name: [...relative(top, from).split("/"), ...parts].join("."), files };
    }
    const holdsIt = (top: string): boolean => ["", ".py"].some((end) => disk.kind(join(top, parts[0] + end)));
    const top = tops.flatMap((folder) => [folder, join(folder, "src")]).find(holdsIt);
    return { name, files: top ? deepestModule(top, parts, spellings, project) : [] };
  },
  example: [
    "a.py",
    "import a.b as c, d\nfrom . import e\nif x: from f import (g,\n  h)\nimport_module('i')\nimportant = 1",
    ["a.b", "d", ".e", "f.g", "f.h", "i"],
  ],
};

const go: ImportLanguage = {
  languages: ["go"],
  separator: "/",
  importsIn(source) {
    const { code, uncommented } = lex(source);
    return [...code.matchAll(/^[ \t]*import\b\s*(?:\([^)]*|.*)/gm)].flatMap(({ 0: statement, index }) =>
      Array.from(uncommented.slice(index, index + statement.length).matchAll(/["`]([^"`\n]+)["`]/g), (found) => ({
        name: found[1] ?? "",
        offset: index + found.index,
      })),
    );
  },
  resolve(name, { path }, project) {
    const manifests = [nearestFile("go.mod", path, project) ?? [], project.nearModules()].flat();
    const files = manifests.flatMap((file) => {
      const module = basename(file) === "go.mod" && project.disk.text(file)?.match(/^module\s+"?([^\s"]+)/m)?.[1];
      return module && `${name}/`.startsWith(`${module}/`)
        ? join(dirname(file), name.slice(module.length), "doc.go")
        : [];
    });
    return { name, files };
  },
  example: ["a.go", 'import "a"\nimport (\n\tx "b/c"\n\t// "no"\n)\nvar v = []string{"no"}', ["a", "b/c"]],
};

/** Inside `mod tests { … }`, the first `super` is still this file. `depth` counts such modules. */
function fromFile({ name, offset }: Import, depth: number): Import {
  const own = name.replace(new RegExp(`^(?:super::){1,${depth || 1}}`), depth > 0 ? "self::" : "$&");
  return { name: own.replace(/^self::(?=super::)|^::|::self$/g, ""), offset };
}

const rust: ImportLanguage = {
  languages: ["rust"],
  separator: "::",
  importsIn(source) {
    const { code } = lex(source);
    const depthAt = depthInBlocks(source, /\bmod\s+\w+\s*\{/g);
    // A full path needs no `use`.
    const found = code.matchAll(/\b(?:use|extern\s+crate)\s+([^;]*)|(?<![\w:])(?:::)?[a-z_]\w*(?:::\w+)+/g);
    return [...found].flatMap(({ 0: path, 1: tree, index: offset }) =>
      namesInTree(tree ?? path).map((name) => fromFile({ name, offset }, depthAt(offset))),
    );
  },
  resolve(name, { path }, project) {
    const parts = name.split("::");
    const spellings = (module: string): string[] => [`${module}.rs`, join(module, "lib.rs"), join(module, "mod.rs")];
    const own = /^(mod|lib|main)\.rs$/.test(basename(path)) ? dirname(path) : path.slice(0, -".rs".length);
    const top = foldersAbove(path, project).find((folder) => basename(folder) === "src") ?? dirname(path);
    const ups = parts.filter((part) => part === "super").length;
    const isChild = spellings(join(own, parts[0] ?? "")).some((file) => project.disk.kind(file));
    if (isChild || /^(crate|self|super)\b/.test(name)) {
      const from = parts[0] === "crate" ? top : resolve(own, "../".repeat(ups));
      const rest = parts.filter((part) => !/^(crate|self|super)$/.test(part));
      const absolute = ["crate", ...relative(top, from).split("/").filter(Boolean), ...rest].join("::");
      return { name: absolute, files: deepestModule(from, rest, spellings, project) };
    }
    const crate = project.nearModules().find((file) => {
      const declared = basename(file) === "Cargo.toml" && project.disk.text(file)?.match(/^name\s*=\s*"(.*)"/m)?.[1];
      return declared && declared.replaceAll("-", "_") === parts[0];
    });
    return { name, files: crate ? deepestModule(join(dirname(crate), "src"), parts.slice(1), spellings, project) : [] };
  },
  example: [
    "a.rs",
    "pub use a::{self, b::{c as d}};\nextern crate e;\nfn f() { g::h(String::new()) }\nmod tests { use super::i; }",
    ["a", "a::b::c", "e", "g::h", "self::i"],
  ],
};

const ruby: ImportLanguage = {
  languages: ["ruby"],
  separator: "/",
  importsIn: (source) => [
    ...stringsAfter(/\b(?:require(?:_dependency)?|(?<!\.)load|autoload[ (]*:\w+,)[ (]*(?=["'])/g, lex(source)),
    ...stringsAfter(/\brequire_relative[ (]*(?=["'])/g, lex(source)).map((one) => ({ ...one, name: `./${one.name}` })),
  ],
  resolve(name, { path }, project) {
    const file = name.replace(/(\.rb)?$/, ".rb");
    if (name.startsWith(".")) return { files: [resolve(dirname(path), file)] };
    const onLoadPath = foldersAbove(path, project).flatMap((top) =>
      ["lib", "app"].map((each) => join(top, each, file)),
    );
    return { name, files: onLoadPath.filter((each) => project.disk.kind(each)).slice(0, 1) };
  },
  example: [
    "a.rb",
    "require 'a'\nautoload :B, 'b'\nrequire_relative('../c')\nparams.require(:no)",
    ["a", "b", "./../c"],
  ],
};

export const byPath: readonly ImportLanguage[] = [python, go, rust, ruby];
