import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { bundle } from "./bundle.mjs";
import { joinedChunks } from "./guard-chunks.mjs";
import { forwarders, laterFiles, withoutManuals } from "./guard-plugins.mjs";

const PARTS = {
  "guard-hook": "src/apps/guard/hook.ts",
  "guard-secrets": "src/syntax/formats/secrets.ts",
  "guard-gates": "src/apps/guard/gates/main.ts",
};

/** Importing one of Node's modules as a whole copies each of its properties, on every start. */
const uncopiedModules = {
  name: "uncopied-modules",
  setup(build) {
    build.onResolve({ filter: /^node:process$/ }, ({ path }) => ({ path, namespace: "global" }));
    build.onLoad({ filter: /./, namespace: "global" }, () => ({ contents: "export default process" }));
    build.onLoad({ filter: /machine.fs\.ts$/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replace('import fs from "node:fs"', 'const fs = require("node:fs")'),
      loader: "ts",
    }));
  },
};

/** `src/knowledge/agents/NAME/protocol.ts` exports `NAMEProtocol`. The rest of an agent would only slow the guard's start. */
const protocolsAlone = {
  name: "protocols-alone",
  setup(build) {
    const names = readdirSync("src/knowledge/agents").filter((name) =>
      existsSync(`src/knowledge/agents/${name}/protocol.ts`),
    );
    const imports = names.map((name) => `import { ${name}Protocol as ${name} } from "./${name}/protocol.ts";`);
    build.onLoad({ filter: /agents\/protocols\.ts$/ }, () => ({
      contents: `${imports.join("")}export const protocols = [${names}];`,
    }));
  },
};

/** These fill tables when they load, which the bundler keeps even where nothing reads them. */
const droppedIfUnused = {
  name: "dropped-if-unused",
  setup(build) {
    build.onResolve({ filter: /\/string-intern(\.js)?$/ }, ({ resolveDir }) => ({
      path: `${resolveDir}/string-intern.js`,
      sideEffects: false,
    }));
  },
};

const sha256 = (text) => createHash("sha256").update(text).digest("hex");

/** One other character would double the source in memory. esbuild leaves them only in regular expressions. */
const inAscii = (code) =>
  code.replace(/[\x80-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);

/**
 * The bundles are committed, so no tool of a repository may find anything to mend in them. Without template literals
 * no string holds a raw line break, and Prettier leaves alone the one block that holds the code.
 */
const buildEntries = (entryPoints, options) =>
  build({
    ...bundle,
    entryPoints,
    plugins: [uncopiedModules],
    outdir: "dist",
    outExtension: { ".js": ".cjs" },
    external: ["./guard-*.cjs"],
    supported: { "template-literal": false },
    banner: { js: "// prettier-ignore\n{" },
    footer: { js: "}" },
    ...options,
  });

/** The guard starts on every tool call, so each part that only some calls need is a CommonJS file of its own. */
export async function buildGuard() {
  const inMemory = { format: "esm", splitting: true, write: false, outExtension: {}, banner: {}, footer: {} };
  const later = laterFiles();
  const entries = { ...PARTS, ...Object.fromEntries(later.map(({ entry, file }) => [entry, `src/${file}`])) };
  const plugins = [uncopiedModules, protocolsAlone, droppedIfUnused, forwarders(later), withoutManuals];
  const parts = await buildEntries(entries, { ...inMemory, plugins });
  for (const file of Object.keys(parts.metafile.inputs).filter((input) => input.startsWith("src/")))
    if (/^export let /m.test(readFileSync(file, "utf8")))
      throw new Error(`${file} has an \`export let\`, whose changes the guard's other bundles would not see.`);
  const names = [...new Set([...Object.keys(PARTS), ...later.map(({ bundle }) => bundle)])];
  await buildEntries(Object.fromEntries(names.map((name) => [name, name])), { plugins: [joinedChunks(parts)] });
  for (const file of names.map((name) => `dist/${name}.cjs`)) writeFileSync(file, inAscii(readFileSync(file, "utf8")));
  const hashes = names.map((name) => [`${name}.cjs`, sha256(readFileSync(`dist/${name}.cjs`))]);
  const OWN_HASH = "OWN-HASH";
  const define = { GUARD_HASHES: JSON.stringify({ ...Object.fromEntries(hashes), "guard.cjs": OWN_HASH }) };
  await buildEntries({ guard: "src/apps/guard/main.ts" }, { define });
  const starter = readFileSync("dist/guard.cjs", "utf8");
  writeFileSync("dist/guard.cjs", starter.replace(OWN_HASH, sha256(starter.replace(OWN_HASH, ""))));
  return parts;
}
