/** What every bundle for Node has in common. */
export const bundle = {
  bundle: true,
  platform: "node",
  target: "node20",
  format: "cjs",
  minify: true,
  // The CommonJS build of jsonc-parser loads its parts in a way that a bundler cannot follow.
  mainFields: ["module", "main"],
  logLevel: "warning",
  metafile: true,
};
