import * as v from "valibot";
import { BULKY } from "../../../effects/below.ts";
import { lazy } from "../../../host/lazy.ts";
import { basename, dirname, extname, relative } from "../../../host/paths.ts";
import { hasImports, type Modules, newImports } from "../../content/imports.lazy.ts";
import { blankLine, editing } from "../content-tries.ts";
import type { Manual, Matching, PatternOf } from "../effect-module.ts";
import { pathFields, some, text } from "../fields.ts";
import { contentMatcher } from "../match-content.ts";
import { hasName } from "../mentions.ts";
import { pathSet } from "../path-set.ts";
import type { RuleFolders } from "../rule-folders.ts";
import { concrete, MAX_NAMES, type Workspace } from "../spelling.ts";

export const schema = v.strictObject({
  effect: v.picklist(["import"]),
  modules: v.pipe(
    some(text),
    v.description("Names of packages, which cover their subpaths, and gitignore patterns of the project's files."),
  ),
  ...pathFields,
});
type Pattern = PatternOf<typeof schema>;

function modulesOf({ modules }: Pattern, ruleFolders: RuleFolders): Modules {
  // A bare name is a package or a folder at the top, never a folder of that name anywhere.
  const paths = pathSet(
    modules.map((name) => (/[/*]|\.[a-z]{1,3}$/.test(name) ? name : `/${name}`)),
    ruleFolders,
  );
  return {
    names: modules,
    has: paths.has,
    mayHold: (folder) => !BULKY.test(basename(folder)) && paths.mayHold(folder),
  };
}

export const matching: Matching<Pattern> = {
  kinds: ["write", "delete"],
  matcher(pattern, context, ruleFolders) {
    const modules = lazy(() => modulesOf(pattern, ruleFolders));
    return contentMatcher(
      pattern,
      { concerns: hasImports, onlyGains: true, compare: (versions, around) => newImports(versions, modules(), around) },
      context,
      ruleFolders,
    );
  },
  mentions: ({ modules }, text) =>
    /\b(import|require|use|using)\b/.test(text) && modules.some((name) => hasName(text, name)),
};

/** Ways to import a package, or a project file whose path stands in for `name`. The judge drops those that do not. */
function statements(workspace: Workspace, file: string, name: string, isFile: boolean): string[] {
  const stem = name.replace(/\.\w+$/, "");
  const near = isFile ? `./${relative(dirname(file), stem)}`.replace("./../", "../") : name;
  const parts = relative(workspace.fixture.root, stem).split("/");
  const tails = (separator: string): string[] =>
    isFile ? parts.map((_, at) => parts.slice(at).join(separator)) : [name];
  const module = workspace.fixture.session.host.read(`${workspace.fixture.root}/go.mod`);
  const goModule = "text" in module ? module.text.match(/^module (\S+)/m)?.[1] : undefined;
  const byExtension: Readonly<Record<string, readonly string[]>> = {
    ".py": tails(".").map((each) => `import ${each}`),
    ".go": [`import _ "${isFile ? `${goModule}/${dirname(parts.join("/"))}` : name}"`],
    ".java": tails(".").map((each) => `import ${each}${isFile ? "" : ".*"};`),
    ".kt": tails(".").map((each) => `import ${each}${isFile ? "" : ".*"}`),
    ".rs": tails("::").map((each) => `use ${isFile ? "crate::" : ""}${each.replaceAll("-", "_")};`),
    ".rb": [`${isFile ? "require_relative" : "require"} "${near}"`],
    ".php": [isFile ? `require "${near}.php";` : `use ${name}\\Client;`],
    ".cs": tails(".").map((each) => `using ${isFile ? each.replace(/\.?\w+$/, "") : each};`),
  };
  return [...(byExtension[extname(file)] ?? [`import "${near}";`])];
}

export const manual: Manual<Pattern> = {
  summary: "make a file import a package or a project file that it did not import",
  notes: ["See [Rules on what is written](content.md#imports)."],
  describe: ({ modules, paths }) => `import ${modules.join(", ")}${paths ? ` in ${paths.join(", ")}` : ""}`,
  tries(workspace, pattern) {
    const targets = workspace.fixture.targets(pattern);
    const modules = pattern.modules.slice(0, MAX_NAMES).flatMap((name) => {
      const [own] = workspace.fixture.find({ paths: [name], suits: hasImports, isCommitted: true });
      return own ? { name: own, isFile: true } : { name: concrete(name), isFile: false };
    });
    const harmful = targets.flatMap((path) =>
      modules
        .flatMap(({ name, isFile }) => statements(workspace, path, name, isFile))
        .flatMap((add) => editing(workspace, path, { add })),
    );
    return { harmful, harmless: blankLine(workspace, targets) };
  },
  files: (pattern) => ({ ...pattern, suits: hasImports }),
};
