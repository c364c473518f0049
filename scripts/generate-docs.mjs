// node scripts/generate-docs.mjs [--check]
// Writes the pages that are made from the code. With --check it writes nothing, and fails if one is out of date.
import fs from "node:fs";
import path from "node:path";
import { build } from "esbuild";
import { bundle } from "./bundle.mjs";
import { checksPage } from "./docs/checks-page.mjs";
import { commandsPage } from "./docs/commands-page.mjs";

const root = path.resolve(import.meta.dirname, "..");
const outfile = path.join(root, ".cache/documented.mjs");
const contents = ["checks/all", "cli/command-table", "cli/program"].map((file) => `export * from "./src/${file}.ts";`);
await build({
  ...bundle,
  stdin: { contents: contents.join(""), resolveDir: root },
  format: "esm",
  packages: "external",
  minify: false,
  outfile,
});
const { checks, commandTable, programFor } = await import(outfile);

const pages = {
  "docs/checks.md": checksPage(checks),
  "docs/commands.md": await commandsPage(commandTable, programFor),
};
for (const [page, text] of Object.entries(pages)) {
  if (!process.argv.includes("--check")) fs.writeFileSync(path.join(root, page), text);
  else if (fs.readFileSync(path.join(root, page), "utf8") !== text) {
    console.error(`${page} is out of date. Run: node scripts/generate-docs.mjs`);
    process.exitCode = 1;
  }
}
