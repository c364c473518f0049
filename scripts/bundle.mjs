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

/** One other character would double the source in memory. esbuild leaves them only in regular expressions. */
export const inAscii = (code) =>
  code.replace(/[\x80-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
