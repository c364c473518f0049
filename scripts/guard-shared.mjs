// esbuild shares code between entries only as ES modules, in a chunk for each set of entries that use it. The guard
// needs CommonJS, and few files to read. So a second build moves each chunk into one bundle, which the others require.
import path from "node:path";

export const SHARED = "guard-shared";

const nameOf = (file) => path.basename(file, ".js");

/** What only a call and the gates use stays in the call's bundle, so that no file grows past pre-commit's size limit. */
const homeOf = (users) => (users.sort().join() === "guard-gates,guard-hook" ? "guard-hook" : SHARED);

function chunksOf({ outputs }) {
  const all = Object.entries(outputs);
  const usersOf = (chunk) =>
    all.flatMap(([file, { entryPoint, imports }]) =>
      entryPoint && imports.some((one) => one.path === chunk) ? nameOf(file) : [],
    );
  return all
    .filter(([, { entryPoint }]) => !entryPoint)
    .map(([file, { exports }], index) => ({
      name: nameOf(file),
      home: homeOf(usersOf(file)),
      exported: exports.map((own) => `${own} as ${own}_${index}`),
      imported: exports.map((own) => `${own}_${index} as ${own}`),
    }));
}

/** `split` is the first build's result, in memory. Each of its entries, and `SHARED`, is an entry of the second. */
export function joinedChunks(split) {
  const texts = new Map([[SHARED, ""], ...split.outputFiles.map((file) => [nameOf(file.path), file.text])]);
  const chunks = chunksOf(split.metafile);
  const chunkNamed = (name) => chunks.find((chunk) => chunk.name === name);
  const bundleOf = (name) => chunkNamed(name)?.home ?? name;
  return {
    name: "joined-chunks",
    setup(build) {
      build.onResolve({ filter: /^guard-\w+$|\.js$/ }, ({ path: file, importer }) => {
        const isElsewhere = importer && bundleOf(importer) !== bundleOf(nameOf(file));
        return { path: nameOf(file), namespace: isElsewhere ? "elsewhere" : "here" };
      });
      build.onLoad({ filter: /./, namespace: "here" }, ({ path: name }) => {
        const held = chunks.filter(({ home }) => home === name);
        const lines = held.map((chunk) => `export { ${chunk.exported} } from "./${chunk.name}.js";`);
        return { contents: [texts.get(name), ...lines].join("\n") };
      });
      build.onLoad({ filter: /./, namespace: "elsewhere" }, ({ path: name }) => ({
        contents: `export { ${chunkNamed(name).imported} } from "./${bundleOf(name)}.cjs";`,
      }));
    },
  };
}
