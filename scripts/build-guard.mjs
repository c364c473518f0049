import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { bundle } from "./bundle.mjs";
import { lazyModules, withoutManuals } from "./guard-plugins.mjs";
import { joinedChunks, SHARED } from "./guard-shared.mjs";

const PARTS = {
  "guard-hook": "src/apps/guard/hook.ts",
  "guard-secrets": "src/syntax/formats/secrets.ts",
  "guard-yaml": "src/syntax/formats/yaml.ts",
  "guard-lazy": "lazy-modules",
  "guard-gates": "src/apps/guard/gates/main.ts",
};

/** Importing `node:process` as a module copies each of its properties, on every start. */
const globalProcess = {
  name: "global-process",
  setup(build) {
    build.onResolve({ filter: /^node:process$/ }, ({ path }) => ({ path, namespace: "global" }));
    build.onLoad({ filter: /./, namespace: "global" }, () => ({ contents: "export default process" }));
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

/** Only a Taskfile and a pnpm workspace need the YAML parser. */
const yamlOnDemand = {
  name: "yaml-on-demand",
  setup(build) {
    build.onResolve({ filter: /formats\/yaml\.ts$/ }, ({ path, kind }) =>
      kind === "entry-point" ? undefined : { path, namespace: "later" },
    );
    build.onLoad({ filter: /./, namespace: "later" }, () => ({
      contents: 'export const parseYaml = (text) => require("./guard-yaml.cjs").parseYaml(text);',
    }));
  },
};

const sha256 = (text) => createHash("sha256").update(text).digest("hex");

/**
 * The bundles are committed, so no tool of a repository may find anything to mend in them. Without template literals
 * no string holds a raw line break, and Prettier leaves alone the one block that holds the code.
 */
const buildEntries = (entryPoints, options) =>
  build({
    ...bundle,
    entryPoints,
    plugins: [globalProcess, protocolsAlone, yamlOnDemand, lazyModules, withoutManuals],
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
  const parts = await buildEntries(PARTS, inMemory);
  const names = [...Object.keys(PARTS), SHARED];
  await buildEntries(Object.fromEntries(names.map((name) => [name, name])), { plugins: [joinedChunks(parts)] });
  const hashes = names.map((name) => [`${name}.cjs`, sha256(readFileSync(`dist/${name}.cjs`))]);
  const OWN_HASH = "OWN-HASH";
  const define = { GUARD_HASHES: JSON.stringify({ ...Object.fromEntries(hashes), "guard.cjs": OWN_HASH }) };
  await buildEntries({ guard: "src/apps/guard/main.ts" }, { define });
  const starter = readFileSync("dist/guard.cjs", "utf8");
  writeFileSync("dist/guard.cjs", starter.replace(OWN_HASH, sha256(starter.replace(OWN_HASH, ""))));
  return parts;
}
