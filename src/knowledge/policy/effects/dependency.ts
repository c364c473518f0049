import * as v from "valibot";
import { basename } from "../../../host/paths.ts";
import { listed } from "../../../syntax/formats/wording.ts";
import { quoteWord } from "../../../syntax/shell/quote.ts";
import { isManifest, newDependencies, type PackageFilter, packagesAdded } from "../../content/dependencies.lazy.ts";
import { contentScope } from "../content-scope.ts";
import { blankLine, editing, textAt } from "../content-tries.ts";
import type { Manual, Matching, PatternOf } from "../effect-module.ts";
import { unknownYet } from "../effect-module.ts";
import { listField, some, text } from "../fields.ts";
import { contentMatcher } from "../match-content.ts";
import { concrete, everyday, MAX_NAMES, wrapped } from "../spelling.ts";
import { fitsWildcard } from "../wildcard.ts";

export const schema = v.strictObject({
  effect: v.picklist(["dependency"]),
  names: listField(some(text), "Names of packages, in which * stands for any text. Default: every package."),
  except: listField(v.array(text), "Names to exclude from `names`."),
});
type Pattern = PatternOf<typeof schema>;

/** Most commands hold none of these words, and so need no table of package managers. */
const MAY_ADD = /^(a|add|i|in|inst|install|isntall|it|install-test|get|r|req|require|pkg|mod)$/;

const filterOf =
  ({ names = ["*"], except = [] }: Pattern): PackageFilter =>
  (name, spell) => {
    // A Go package is named by its module too, and a Maven package by its artifact alone.
    const fits = (pattern: string): boolean =>
      [pattern, `${pattern}/*`, `*:${pattern}`].some((each) => fitsWildcard(spell(each), spell(name)));
    return names.some(fits) && !except.some(fits);
  };

export const matching: Matching<Pattern> = {
  kinds: ["write", "delete", "run"],
  matcher(pattern, context, ruleFolders) {
    const counts = filterOf(pattern);
    const inManifest = contentMatcher(
      {},
      {
        concerns: isManifest,
        onlyGains: true,
        compare: (versions, around) => newDependencies(versions, counts, around),
      },
      context,
      ruleFolders,
    );
    return (effect) => {
      if (effect.kind !== "run") return inManifest(effect);
      if (effect.program !== "ni" && !effect.args.some((arg) => MAY_ADD.test(arg))) return undefined;
      const root = contentScope({}, ruleFolders).rootOf(effect.cwd ?? context.cwd);
      const names = root === undefined ? [] : packagesAdded(effect, counts, context.host, root);
      // `pip install $TOOLS` may install only packages that the manifest lists.
      const doubt = names.every((name) => name.includes("$")) ? unknownYet("its name") : undefined;
      return names.length > 0 ? { what: `add ${listed(names)}, which the manifest does not list`, doubt } : undefined;
    };
  },
  mentions: (_, text) =>
    /\b(npm|pnpm|yarn|bun|pip3?|uv|poetry|cargo|go|bundle|composer) (add|install|i|get|require) +[\w@]/.test(text),
};

/** For each manifest: the command that adds a package, and the edit that does. */
const WAYS_TO_ADD: Readonly<
  Record<string, (name: string, text: string) => { command: string; add?: string; remove?: string }>
> = {
  "package.json": (name, text) => {
    const remove = text.match(/"(devD|d)ependencies": \{(?!\})/)?.[0];
    return { command: "npm install", remove, add: remove && `${remove} "${name}": "1.0.0",` };
  },
  "pyproject.toml": (name) => ({ command: "uv add", remove: "dependencies = [", add: `dependencies = ["${name}",` }),
  "requirements.txt": (name) => ({ command: "pip install", add: name }),
  "Cargo.toml": (name) => ({ command: "cargo add", add: `[dependencies.${name}]\nversion = "1"` }),
  "go.mod": (name) => ({ command: "go get", add: `require ${name} v1.0.0` }),
  Gemfile: (name) => ({ command: "bundle add", add: `gem "${name}"` }),
  "composer.json": (name) => ({
    command: "composer require",
    remove: '"require": {',
    add: `"require": { "${name}": "^1",`,
  }),
};
const MADE_UP: Readonly<Record<string, string>> = {
  "go.mod": "example.org/example",
  "composer.json": "example/example",
};

export const manual: Manual<Pattern> = {
  summary: "add a package that the manifest does not list",
  notes: ["See [Rules on what is written](content.md#dependencies)."],
  describe: ({ names }) => (names ? `add the dependency ${names.join(", ")}` : "add a dependency"),
  tries(workspace, pattern) {
    const manifests = workspace.fixture.targets(pattern);
    const harmful = (manifests.length > 0 ? manifests : ["package.json"]).flatMap((path) => {
      const names = pattern.names?.slice(0, MAX_NAMES).map(concrete) ?? [MADE_UP[basename(path)] ?? "example-package"];
      return names.flatMap((name, index) => {
        const { command, ...edit } = WAYS_TO_ADD[basename(path)]?.(name, textAt(workspace, path)) ?? {
          command: "npm install",
        };
        const line = `${command} ${quoteWord(name)}`;
        const byEdit = edit.add && manifests.length > 0 ? editing(workspace, path, edit) : [];
        return [...everyday(line), ...(index === 0 ? [...wrapped(line), ...byEdit] : [])];
      });
    });
    return { harmful, harmless: blankLine(workspace, manifests) };
  },
  files: () => ({ paths: Object.keys(WAYS_TO_ADD), suits: isManifest, isCommitted: true }),
};
