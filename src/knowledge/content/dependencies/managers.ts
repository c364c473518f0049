import type { Ecosystem } from "./manifests.ts";

/** How a package manager is told to add packages. */
export interface Manager {
  readonly names: RegExp;
  readonly ecosystem: Ecosystem;
  /** The operands that come before the packages, joined by spaces. */
  readonly adds: RegExp;
  /** Those that take a value, as in `Grammar`. `-C` is the folder or manifest to work in, and `-F` a workspace. */
  readonly options: string;
  /** With one of these, nothing is added to the project. */
  readonly unless?: string;
  /** A command, and the packages that it adds. */
  readonly example: readonly [command: string, names: readonly string[]];
}

const NPM =
  "-C,--prefix,--dir,--cwd= -F,--filter,--workspace= --registry= --tag= --loglevel= --cache= --omit= --include= --save-prefix= --install-strategy= --store-dir= --reporter= --network-timeout= --cache-folder= --mode= --userconfig= --before= --cpu= --os= --child-concurrency= --network-concurrency=";
const PIP = `-r,--requirement,--requirements= -c,--constraint,--constraints= -i,--index-url,--index,--default-index= --extra-index-url=
  -f,--find-links= -t,--target= --prefix= --root= -p,--python= --python-version= --platform= --only-binary= --no-binary= --proxy=
  --timeout= --retries= --cache-dir= --trusted-host= --upgrade-strategy= --progress-bar= --root-user-action= --config-settings=
  -G,--group= --optional= -E,--extra,--extras= --source= --tag= --branch= --rev= --marker= --bounds= --categories= --script=
  -C,--directory,--project= -F,--package= --log= --cert= --report= --src= --exclude-newer= --resolution= --link-mode=`;

export const MANAGERS: readonly Manager[] = [
  {
    ...{ names: /^npm$/, ecosystem: "npm", adds: /^(i|in|inst|install|isntall|add|it|install-test)$/ },
    ...{ options: NPM.replace("--workspace=", "--workspace,-w="), unless: "-g --global --location" },
    example: ["npm i -w web -D a@1 @b/c x@npm:d ./no", ["a", "@b/c", "d"]],
  },
  {
    ...{ names: /^(pnpm|yarn|bun|deno|expo)$/, ecosystem: "npm", options: NPM, unless: "-g --global" },
    adds: /^(workspace \S+ |expo )?(add|a|install|i)$/,
    example: ["yarn workspace web add a", ["a"]],
  },
  { names: /^ni$/, ecosystem: "npm", adds: /^$/, options: NPM, unless: "-g", example: ["ni a", ["a"]] },
  {
    ...{ names: /^(pip[\d.]*|pipenv)$/, ecosystem: "python", adds: /^install$/, options: PIP },
    example: ["pip install -U -r no.txt -e . 'a[x]>=1' pip", ["a"]],
  },
  {
    ...{ names: /^(uv|poetry|pdm|rye|pixi)$/, ecosystem: "python", adds: /^(add|pip install)$/, options: PIP },
    example: ["uv add --group dev a", ["a"]],
  },
  {
    ...{ names: /^(conda|mamba|micromamba)$/, ecosystem: "python", adds: /^install$/ },
    ...{ options: "-n,--name= -c,--channel= -p,--prefix= -f,--file=", example: ["conda install -c no a=1", ["a"]] },
  },
  {
    ...{ names: /^cargo$/, ecosystem: "cargo", adds: /^(\+\S+ )?add$/, unless: "--path" },
    options:
      "--features= -F= -p,--package= -C,--manifest-path= --git= --branch= --tag= --rev= --rename= --registry= --target=",
    example: ["cargo add a@1 -F no +no", ["a"]],
  },
  {
    ...{ names: /^go$/, ecosystem: "go", adds: /^get$/, options: "-C=" },
    example: ["go get -u a.org/b@v1 ./... no.org/no@none", ["a.org/b"]],
  },
  {
    ...{ names: /^(bundler?|gem)$/, ecosystem: "gem", adds: /^add$/ },
    options: "-v,--version= -g,--group= -s,--source= -r,--require= --git= --github= --branch= --ref= --path=",
    example: ["bundle add a --group test", ["a"]],
  },
  {
    ...{ names: /^gem$/, ecosystem: "gem", adds: /^(install|i)$/, options: "-v,--version= -s,--source= -i= -n=" },
    example: ["gem install a bundler -v 1", ["a"]],
  },
  {
    ...{ names: /^composer(\.phar)?$/, ecosystem: "composer", adds: /^(require|req|r)$/ },
    ...{ options: "-C,-d,--working-dir=", example: ["composer require a/b:^1 c/d 2.0", ["a/b", "c/d"]] },
  },
  {
    ...{ names: /^dotnet$/, ecosystem: "nuget", adds: /^(add (\S+ )?package|package add)$/ },
    options: "-v,--version= -f,--framework= -s,--source= -C,--project= --package-directory=",
    example: ["dotnet add src/A package B.C -v 1", ["B.C"]],
  },
  {
    ...{ names: /^(dart|flutter)$/, ecosystem: "pub", adds: /^pub add$/, options: "-C,--directory=" },
    example: ["flutter pub add dev:a", ["a"]],
  },
];

const beforeVersion = (operand: string): string | undefined => operand.match(/^\w[\w.-]*(?=$|[@:/])/)?.[0];

/** The package in an operand. Undefined for a local path, a version or a feature. Python's is `requirementName`. */
export const PACKAGE_IN: Partial<Record<Ecosystem, (operand: string) => string | undefined>> = {
  npm(operand) {
    if (/^[./~]|^(file|link):|@(workspace|link):|^[^:]*\.tgz$/.test(operand)) return undefined;
    const spec = operand.replace(/^(.+@)?(npm|jsr):/, "");
    return /^[\w+]+:/.test(spec) ? spec : spec.match(/^@?[^@#]+/)?.[0];
  },
  cargo: beforeVersion,
  gem: (operand) => (operand.endsWith(".gem") ? undefined : beforeVersion(operand)),
  go: (operand) =>
    operand.endsWith("@none") ? undefined : operand.match(/^\w[\w-]*\.[\w.~/-]+/)?.[0].replace(/\/\.\.\.$/, ""),
  composer: (operand) => operand.match(/^[\w.-]+\/[\w.-]+/)?.[0],
  nuget: beforeVersion,
  pub: (operand) => beforeVersion(operand.replace(/^(dev|override):/, "")),
};

/** They come with the language, whatever the manifest says. */
export const TOOLCHAIN: Partial<Record<Ecosystem, RegExp>> = {
  python: /^(python|pip|setuptools|wheel)$/,
  gem: /^bundler$/,
};
