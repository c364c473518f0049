import { basename, dirname, join } from "../../host/paths.ts";
import { packageScripts } from "../../syntax/formats/package-scripts.ts";
import { isRecord, jsonIn } from "../../syntax/formats/record.ts";
import { parseYaml } from "../../syntax/formats/yaml.ts";
import { Arguments } from "../../syntax/shell/arguments.ts";
import { anyWildcard } from "../../syntax/shell/patterns.ts";
import { quoteWord } from "../../syntax/shell/quote.ts";
import { runCode } from "../code/run-code.ts";
import { type Context, emit, inFolder, withStep } from "../context.ts";
import { kindOf, nearest, write } from "../files.ts";
import { flow, joined, type Result, unknownFlow } from "../flow.ts";
import { entryFor, start } from "../follow.ts";
import { skipHooks } from "../git/hooks.ts";
import { glob } from "../interpreter/glob.ts";
import { once, withEnvFiles } from "../interpreter/script-files.ts";
import { placeIn, runShell } from "../interpreter/scripts.ts";
import type { Call, Examples, Program } from "../program.ts";

interface Manifest {
  readonly file: string;
  readonly text: string;
  readonly name?: unknown;
  readonly workspaces?: unknown;
  readonly scripts: ReadonlyMap<string, string>;
}

const OPTIONS =
  "-C,--prefix,--dir,--cwd= -F,--filter= --workspace= -r,--recursive,--workspaces,-ws --loglevel= --registry= --tag= -m,--message= -c,--call= -p,--package=";
const SYNONYMS = "uninstall,remove,rm,un,r update,up,upgrade run,run-script test,t";
const UV = `--directory= --project= --env-file= -p,--python= -w,--with= --with-requirements= --with-editable= --extra= --group=
  --only-group= --no-group= --package= --index= -m,--module -s,--script`;
const INSTALL = ["preinstall", "install", "postinstall", "prepare"];
/** The scripts that a command of the package manager runs by itself. */
const LIFECYCLES: Readonly<Record<string, readonly string[]>> = {
  install: INSTALL,
  i: INSTALL,
  ci: INSTALL,
  pack: ["prepack", "prepare", "postpack"],
  publish: ["prepublishOnly", "prepack", "prepare", "postpack", "publish", "postpublish"],
  version: ["preversion", "version", "postversion"],
};

function manifestIn({ world }: Context, folder: string, name = "package.json"): Manifest | undefined {
  const file = world.disk.real(join(folder, name));
  const text = world.disk.text(file);
  if (text === undefined) return undefined;
  const json = Object(jsonIn(text));
  return {
    name: json.name,
    workspaces: json.workspaces?.packages ?? json.workspaces,
    file,
    text,
    scripts: packageScripts(json),
  };
}

function nearestManifest(context: Context, name = "package.json"): Manifest | undefined {
  const file = nearest(context, [name]);
  return file === undefined ? undefined : manifestIn(context, dirname(file), name);
}

function workspaces(context: Context, root: Manifest, selectors: readonly string[]): Manifest[] {
  const top = dirname(root.file);
  const settings = context.world.disk.text(join(top, "pnpm-workspace.yaml"));
  const yaml = settings === undefined ? undefined : parseYaml(settings);
  const listed: unknown = yaml && "value" in yaml && isRecord(yaml.value) ? yaml.value.packages : undefined;
  const folders = [root.workspaces ?? [], listed ?? []]
    .flat()
    .flatMap((pattern) => glob(context, join(top, String(pattern).replace("**", "*")), []));
  const isSelected = anyWildcard(selectors.map((selector) => selector.replace(/^\.\/|\.\.\.|\/$/g, "")));
  return folders.flatMap((folder) => {
    const manifest = manifestIn(context, folder);
    const names = [String(manifest?.name), basename(String(manifest?.name)), folder.slice(top.length + 1)];
    return manifest && (selectors.length === 0 || names.some(isSelected)) ? [manifest] : [];
  });
}

function runScripts(
  context: Context,
  manifest: Manifest,
  names: readonly string[],
  main?: string,
  args: readonly string[] = [],
): Result {
  const output = names.flatMap((name) => {
    const script = manifest.scripts.get(name);
    if (script === undefined) return [];
    const offset = manifest.text.indexOf(`${JSON.stringify(name)}:`, manifest.text.search(/"(scripts|tasks)"/));
    const placed = withStep(
      inFolder(context, dirname(manifest.file)),
      placeIn(context, manifest.file, manifest.text.slice(0, offset).split("\n").length),
    );
    const text = [script.replace(/^@(php|composer)\b/, "$1"), ...(name === main ? args.map(quoteWord) : [])].join(" ");
    return once(placed, [text], (inner) => runShell(inner, text));
  });
  return output.length > 0 ? joined(output) : unknownFlow("a script");
}

const runScript = (context: Context, manifest: Manifest, name: string, args: readonly string[]): Result =>
  runScripts(context, manifest, manifest.scripts.has(name) ? [`pre${name}`, name, `post${name}`] : [], name, args);

/** Starts the program of a package, as npx does. */
function execute(call: Call, words: readonly string[]): Result {
  const options = new Arguments(words, { options: `${OPTIONS} --from= --with=`, optionsFirst: true });
  const [name = "", ...args] = options.operands.filter((word, i) => word !== "--" || i !== 1);
  const script = options.value("-c");
  return script === undefined
    ? start(call, [name.replace(/(.)@[^/]*$/, "$1").replace(/^@([^/]*)\/cli$|^@[^/]*\//, "$1"), ...args])
    : runShell(call, script);
}

function version(call: Call, options: Arguments): void {
  if (
    options.operands.length === 0 ||
    options.has("--no-git-tag-version") ||
    options.value("--git-tag-version") === "false"
  )
    return;
  if (options.has("--no-commit-hooks") || options.value("--commit-hooks") === "false")
    skipHooks(call, "--no-commit-hooks");
  start(call, ["git", "commit", "-m", "version"]);
}

/** `npm pkg set scripts.NAME=COMMAND` */
function setScripts(call: Call, { file, text, scripts }: Manifest, fields: readonly string[]): void {
  const added = fields.flatMap((field) => (field.startsWith("scripts.") ? [field.slice(8).split(/=(.*)/s)] : []));
  const after = text.replace(
    /\}\s*$/,
    () => `, "scripts": ${JSON.stringify(Object.fromEntries([...scripts, ...added]))} }`,
  );
  write(call, file, flow(after), { edits: true });
}

function runPackageManager(outer: Call): Result {
  const isNpm = outer.name === "npm";
  const [given = outer.name === "yarn" ? "install" : "", ...after] = outer.operands;
  const isWorkspace = given === "workspace";
  const [verb = "", ...rest] = isWorkspace ? after.slice(1) : [given, ...after];
  const options = new Arguments(rest, { options: isNpm ? `${OPTIONS} -w=` : OPTIONS, optionsFirst: !isNpm });
  const values = (...names: string[]): string[] => [...outer.options.values(...names), ...options.values(...names)];
  const has = (...names: string[]): boolean => outer.options.has(...names) || options.has(...names);
  const call = inFolder(outer, values("-C").at(-1));
  if (/^(exec|x|dlx)$/.test(verb)) return execute(call, rest);
  const root = nearestManifest(call);
  if (verb === "pkg" && root && options.operands[0] === "set") setScripts(call, root, options.operands.slice(1));
  const selectors = [...values("-F", "--workspace", "-w"), ...(isWorkspace ? after.slice(0, 1) : [])];
  const manifests =
    root && (selectors.length > 0 || has("-r")) ? workspaces(call, root, selectors) : root ? [root] : [];
  const isRun = /^(run|run-script|rum|urn)$/.test(verb);
  const [name = "", ...args] = isRun
    ? options.operands
    : [/^(t|tst)$/.test(verb) ? "test" : verb, ...(isNpm ? options.operands : rest)];
  if (!isRun && Object.hasOwn(LIFECYCLES, verb)) {
    if (verb === "version") version(call, options);
    const skips = has("--ignore-scripts") || options.operands.length > 0 !== (verb === "version");
    return joined(manifests.map((manifest) => runScripts(call, manifest, skips ? [] : (LIFECYCLES[verb] ?? []))));
  }
  // These are Bun's own commands, whatever scripts there are. The script `test` often runs `bun test`.
  if (outer.name === "bun" && !isRun && /^(test|build)$/.test(name)) return unknownFlow(outer.name);
  const isScript =
    isRun ||
    (isNpm ? /^(test|start|stop|restart)$/.test(name) : !/^(add|remove|update|why|list|init|link|audit)$/.test(name));
  const holders = isScript ? manifests.filter(({ scripts }) => scripts.has(name)) : [];
  const passed = args.filter((arg, i) => arg !== "--" || i > 0);
  if (holders.length > 0)
    return joined(
      holders.map((manifest) =>
        has("--ignore-scripts")
          ? runScripts(call, manifest, [name], name, passed)
          : runScript(call, manifest, name, passed),
      ),
    );
  if (outer.name === "bun" && (has("-e") || kindOf(call, name) === "file"))
    return runCode(call, has("-e") ? { text: values("-e")[0] ?? "" } : { file: name }, args);
  const isTool =
    !isNpm &&
    isScript &&
    (kindOf(call, `node_modules/.bin/${name}`) ||
      (entryFor(call, name) && !/^(test|env|config|set|info|patch|unlink|help|rm|ls|node)$/.test(name)));
  return isTool || (name === "node" && !isNpm) ? start(call, [name, ...args]) : unknownFlow(outer.name);
}

/** For a runner that is given the names of scripts, or patterns of them. */
function runNamed(call: Call, patterns: readonly string[], inWorkspaces = false): Result {
  const root = nearestManifest(call);
  const manifests = root ? (inWorkspaces ? workspaces(call, root, call.options.values("--filter")) : [root]) : [];

  return joined(
    manifests.flatMap((manifest) =>
      [...manifest.scripts.keys()].filter(anyWildcard(patterns)).map((name) => runScript(call, manifest, name, [])),
    ),
  );
}

/** Runs a script of package.json, composer.json or deno.json, if there is one of that name. */
export function runTask(call: Call, file: string, [name = "", ...args]: readonly string[]): Result {
  const manifest = nearestManifest(call, file) ?? nearestManifest(call, `${file}c`);
  // Deno allows comments.
  if (manifest && jsonIn(manifest.text) === undefined)
    emit(call, { kind: "unparsed", text: manifest.text, reason: `${file} is not plain JSON`, pastLimit: false });
  const passed = args.filter((arg) => arg !== "--");
  return manifest ? runScript(call, manifest, name, passed) : unknownFlow(name);
}

export const packages: readonly Program[] = [
  {
    names: "npm",
    options: `${OPTIONS} -w=`,
    optionsFirst: true,
    synonyms: `install,i,in,add ci,clean-install exec,x ${SYNONYMS}`,
    grammarOf: () => ({ options: `${OPTIONS} -w=` }),
    run: runPackageManager,
  },
  {
    names: "pnpm yarn bun",
    options: `${OPTIONS} -e,--eval=`,
    synonyms: `install,i add,a ${SYNONYMS}`,
    optionsFirst: true,
    run: runPackageManager,
  },
  { names: "npx pnpx bunx uvx", run: (call) => execute(call, call.args) },
  {
    names: "uv",
    options: UV,
    optionsFirst: true,
    run(call) {
      const [verb, ...rest] = call.operands;
      if (verb === "tool" && rest[0] === "run") return execute(call, rest.slice(1));
      if (verb !== "run") return unknownFlow("uv");
      const options = new Arguments(rest, { options: UV, optionsFirst: true });
      const moved = inFolder(call, options.value("--directory") ?? call.options.value("--directory"));
      const isScript = /^-$|\.py$/.test(options.operands[0] ?? "") || options.has("-s");
      const python = options.has("-m") ? ["python", "-m"] : isScript ? ["python"] : [];
      return start(withEnvFiles(moved, options.values("--env-file")), [...python, ...options.operands]);
    },
  },
  { names: "run-s run-p npm-run-all", run: (call) => runNamed(call, call.operands) },
  { names: "turbo lerna", options: "-F,--filter,--scope=", run: (call) => runNamed(call, call.operands, true) },
  {
    names: "composer",
    optionsFirst: true,
    run: (call) =>
      runTask(call, "composer.json", call.operands.slice(/^run(-script)?$/.test(call.operands[0] ?? "") ? 1 : 0)),
  },
];

export const examples: Examples = {
  "npm run clean": ["delete docs/**"],
  "npm run -s clean -- b.md": ["delete docs/**", "delete b.md"],
  "cd docs && yarn clean": ["delete docs/**"],
  "npm clean": [],
  'echo \'{"scripts":{"test":"bun test"}}\' > docs/package.json; cd docs; bun run test': ["create docs/package.json"],
  "echo 'packages: [docs]' > pnpm-workspace.yaml; cp package.json docs; pnpm -r clean": [
    "create pnpm-workspace.yaml",
    "read package.json",
    "create docs/package.json",
    "delete docs/docs",
  ],
  'echo \'{"tasks":{"x":{"command":"rm b.md"}}}\' > deno.jsonc; deno task x': ["create deno.jsonc", "delete b.md"],
  "uv run --directory docs --python 3.12 rm c.md": ["delete docs/c.md"],
  "npx -y rimraf@5 docs": ["delete docs/**"],
  "pnpm exec rimraf docs": ["delete docs/**"],
  "npm version patch --no-commit-hooks": ["skip git's hooks (--no-commit-hooks)", "commit on work"],
};
