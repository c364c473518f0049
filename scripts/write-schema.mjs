// node scripts/write-schema.mjs
// Writes schema/cerrojo.schema.json from the definition that validates a policy.
import { mkdirSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const { outputFiles } = await build({
  entryPoints: ["src/policy/json-schema.ts"],
  bundle: true,
  format: "esm",
  write: false,
});
const { policyJsonSchema } = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
mkdirSync("schema", { recursive: true });
writeFileSync("schema/cerrojo.schema.json", `${JSON.stringify(policyJsonSchema(), null, 2)}\n`);
