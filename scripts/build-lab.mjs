import { mkdirSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { resolve } from "node:path";
import { build } from "vite";
import { licencesOf } from "./licences.mjs";

/** Writes the page's script and style, which `lab` puts into one file. Gives the files that were bundled. */
export async function buildLab() {
  const { output } = await build({
    configFile: false,
    logLevel: "warn",
    publicDir: false,
    resolve: {
      alias: {
        "node:path": "pathe",
        // Secretlint imports it for one rule, which is never run.
        "node:fs": resolve("src/apps/lab/page/no-disk.ts"),
      },
    },
    build: {
      write: false,
      cssCodeSplit: false,
      modulePreload: false,
      reportCompressedSize: false,
      chunkSizeWarningLimit: 2000,
      rolldownOptions: {
        input: "src/apps/lab/page/main.tsx",
        output: { format: "iife" },
        // Only Vite's loader of further files names it, and the page has none.
        transform: { define: { "import.meta": "{}" } },
      },
    },
  });
  const script = output.find(({ type }) => type === "chunk");
  const style = output.find(({ fileName }) => fileName.endsWith(".css"));
  mkdirSync("dist", { recursive: true });
  // An exported page is passed on without the package, so it carries the licences itself.
  const code = `${script.code}\n/*\n${licencesOf(Object.keys(script.modules)).replaceAll("*/", "* /").replaceAll("\r", "")}*/\n`;
  // Inside a page, either would end the script or change how the rest is read.
  await writeFile("dist/lab-page.js", code.replace(/<(?=\/script|script|!--)/gi, "\\x3C"));
  await writeFile("dist/lab-page.css", style.source);
  return { metafile: { inputs: script.modules } };
}
