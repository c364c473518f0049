import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { build, transform } from "esbuild";
import { bundle, inAscii } from "./bundle.mjs";
import { bundlesOf } from "./guard-bundles.mjs";
import { unitsOf } from "./units.mjs";

/** An effect's `manual` is for people. With nothing to export it, the bundler drops it and all that only it uses. */
const withoutManuals = {
  name: "without-manuals",
  setup(build) {
    build.onLoad({ filter: /policy[\\/]effects[\\/][\w-]+\.ts$/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replace(/^export const manual\b/m, "const manual"),
      loader: "ts",
    }));
  },
};

/** `src/knowledge/agents/NAME/protocol.ts` exports `NAMEProtocol`. The guard needs nothing else of an agent. */
const protocolsAlone = {
  name: "protocols-alone",
  setup(build) {
    const names = readdirSync("src/knowledge/agents").filter((name) =>
      existsSync(`src/knowledge/agents/${name}/protocol.ts`),
    );
    const imports = names.map((name) => `import { ${name}Protocol as ${name} } from "./${name}/protocol.ts";`);
    build.onLoad({ filter: /agents[\\/]protocols\.ts$/ }, () => ({
      contents: `${imports.join("")}export const protocols = [${names}];`,
    }));
  },
};

const sha256 = (text) => createHash("sha256").update(text).digest("hex");

/**
 * The guard's files are committed, so no tool of a repository may find anything to mend in them. Without template
 * literals no string holds a raw line break, and Prettier leaves alone the one block that holds the code.
 */
const FOR_COMMIT = { minify: true, target: bundle.target, supported: { "template-literal": false } };
const asCommitted = (code) => `// prettier-ignore\n{${inAscii(code.trimEnd())}}\n`;

/** A script whose value is a function, which gives the units. It ends with any licence `notices` that concern them. */
async function bundleText({ units, code: source }, notices) {
  const { code } = await transform(`bundle = ${source}`, { ...FOR_COMMIT, format: "iife" });
  const isConcerned = units.some(({ file }) => file !== "" && notices.includes(file.split("node_modules/").at(-1)));
  return asCommitted(`let bundle;${code.trimEnd()}bundle`) + (isConcerned ? notices : "");
}

/** `guard.cjs`, which pins the bundles by their hashes, and itself by that of its text with the hash left out. */
async function starterText({ hashes, ...facts }) {
  const OWN_HASH = "OWN-HASH";
  const { outputFiles } = await build({
    ...bundle,
    ...FOR_COMMIT,
    entryPoints: ["src/apps/guard/main.ts"],
    write: false,
    define: { GUARD_BUILD: JSON.stringify({ ...facts, hashes: { ...hashes, "guard.cjs": OWN_HASH } }) },
  });
  const text = asCommitted(outputFiles[0].text);
  return text.replace(OWN_HASH, sha256(text.replace(OWN_HASH, "")));
}

/** The guard starts on every tool call, so it is built to read and to run as little of itself as the call needs. */
export async function buildGuard() {
  const whole = await build({
    ...bundle,
    entryPoints: ["src/apps/guard/entries.ts"],
    format: "esm",
    minify: false,
    write: false,
    plugins: [protocolsAlone, withoutManuals],
  });
  const { text: program } = whole.outputFiles[0];
  const [notices = ""] = /^\/\*! Bundled license information:.*/ms.exec(program) ?? [];
  const units = unitsOf(program);
  const unitNamed = (name) => units.find(({ names }) => names.includes(name));
  const [{ exports }] = Object.values(whole.metafile.outputs);
  const bundles = bundlesOf(units, exports.map(unitNamed));

  mkdirSync("dist", { recursive: true });
  const hashes = {};
  for (const one of bundles) {
    const text = await bundleText(one, notices);
    writeFileSync(`dist/${one.name}`, text);
    hashes[one.name] = sha256(text);
  }
  const numbered = bundles.flatMap((one) => one.units);
  const numberOf = (unit) => numbered.indexOf(unit);
  const entries = Object.fromEntries(exports.map((name) => [name, numberOf(unitNamed(name))]));
  const firstUnits = [...bundles.map(({ units }) => numberOf(units[0])), numbered.length];
  writeFileSync("dist/guard.cjs", await starterText({ hashes, entries, firstUnits }));
  return whole;
}
