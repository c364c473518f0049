// esbuild shares code between entries only as ES modules, in a chunk for each set of entries that use it. The guard
// needs CommonJS, and few files to read. So a second build moves each chunk into one bundle, which the others require.
import path from "node:path";

const nameOf = (file) => path.basename(file, ".js");

/** The name of the entry for a file that its bundle runs only when asked. */
export const laterEntry = (bundle, index) => `${bundle}.${index}`;
const bundleOfEntry = (name) => name.split(".")[0];

/** Every other bundle requires the hook's. What only the shell and its rarer programs share stays out of it. */
function homeOf(users) {
  if (users.size === 1) return [...users][0];
  return users.size === 2 && users.has("guard-shell") && users.has("guard-lazy") ? "guard-shell" : "guard-hook";
}

function piecesOf({ outputs }) {
  const all = Object.entries(outputs);
  const usersOf = (chunk) =>
    all.flatMap(([file, { entryPoint, imports }]) =>
      entryPoint && imports.some((one) => one.path === chunk) ? bundleOfEntry(nameOf(file)) : [],
    );
  return all.map(([file, { entryPoint, exports, imports }], index) => ({
    name: nameOf(file),
    home: entryPoint ? bundleOfEntry(nameOf(file)) : homeOf(new Set(usersOf(file))),
    imports: imports.map((one) => nameOf(one.path)),
    // Chunks choose their names for themselves, so those of two chunks may be the same.
    exports: exports.map((own) => ({ own, outside: entryPoint ? own : `${own}_${index}` })),
  }));
}

/** `split` is the first build's result, in memory. Each bundle's name is an entry of the second. */
export function joinedChunks(split) {
  const texts = new Map(split.outputFiles.map((file) => [nameOf(file.path), file.text]));
  const pieces = piecesOf(split.metafile);
  const pieceNamed = (name) => pieces.find((piece) => piece.name === name);
  const isNeededElsewhere = ({ name, home }) => pieces.some((one) => one.home !== home && one.imports.includes(name));

  /** A plain object, since `export` would define a getter for each name on every start. So no module may `export let`. */
  function topOf(bundle) {
    const held = pieces.filter(({ home }) => home === bundle);
    const now = held.filter((piece) => piece.name === bundle || isNeededElsewhere(piece));
    const later = held.filter(({ name }) => name.startsWith(`${bundle}.`));
    const imports = now.map(
      ({ name, exports }) =>
        `import {${exports.map(({ own, outside }) => `${own} as ${outside}`)}} from "./${name}.js";`,
    );
    const members = [
      ...now.flatMap(({ exports }) => exports.map(({ outside }) => outside)),
      ...later.map(({ name }) => `"${name}": () => require("./${name}.js")`),
    ];
    return `${imports.join("\n")}\nmodule.exports = {${members}};`;
  }

  return {
    name: "joined-chunks",
    setup(build) {
      build.onResolve({ filter: /^guard-\w+$/ }, ({ path: name }) => ({ path: name, namespace: "top" }));
      build.onResolve({ filter: /\.js$/ }, ({ path: file, importer, namespace }) => {
        const isHere = namespace === "top" || pieceNamed(importer).home === pieceNamed(nameOf(file)).home;
        return { path: nameOf(file), namespace: isHere ? "here" : "elsewhere" };
      });
      build.onLoad({ filter: /./, namespace: "top" }, ({ path: name }) => ({ contents: topOf(name) }));
      build.onLoad({ filter: /./, namespace: "here" }, ({ path: name }) => ({ contents: texts.get(name) }));
      build.onLoad({ filter: /./, namespace: "elsewhere" }, ({ path: name }) => {
        const { home, exports } = pieceNamed(name);
        const names = exports.map(({ own, outside }) => `${outside} as ${own}`);
        return { contents: names.length > 0 ? `export {${names}} from "./${home}.cjs";` : "" };
      });
    },
  };
}
