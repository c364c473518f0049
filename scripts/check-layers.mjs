// node scripts/check-layers.mjs
// Fails on an import that points up the layers of docs/architecture.md, or into another agent's folder.

import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { pathToFileURL } from "node:url";

const LAYERS = ["host", "syntax", "effects", "knowledge", "analysis", "apps"];

/** Who may import a file in an agent's folder, apart from that agent and the generated lists. */
const DOORS = {
  "knowledge/agents/claude/runtime.ts": /^apps\/(run\/|cli\/commands\/run\.ts)/,
  "knowledge/agents/claude/templates.ts": /^analysis\/install\/(split\/|scaffold\.ts)/,
};

const agentOf = (file) => /^knowledge\/agents\/(?!shared\/)(\w+)\//.exec(file)?.[1];

function layerOf(file) {
  if (!file.includes("/") || (agentOf(file) && file.endsWith("/driver.ts"))) return "apps";
  return agentOf(file) && file.includes("/checks/") ? "analysis" : file.split("/")[0];
}

/** Why `file` may not import `target`. Both are paths from src/. */
export function objection(file, target, isGenerated = false) {
  const [own, other] = [layerOf(file), layerOf(target)];
  if (LAYERS.indexOf(other) > LAYERS.indexOf(own)) return `${own} lies below ${other}`;
  if (target.startsWith("host/machine/") && own !== "host" && own !== "apps") return `${own} must ask a Host`;
  const isForeign = agentOf(target) && agentOf(target) !== agentOf(file);
  return isForeign && !isGenerated && !DOORS[target]?.test(file) ? "ask the Agent interface" : undefined;
}

function check(source) {
  for (const name of readdirSync(source, { recursive: true }).filter((one) => /\.tsx?$/.test(one))) {
    const [file, text] = [name.replaceAll("\\", "/"), readFileSync(`${source}/${name}`, "utf8")];
    for (const [, written] of text.matchAll(/(?:^(?:import|export|\}).* from |\bimport\()"(\.[^"]+\.tsx?)"/gm)) {
      const why = objection(file, posix.join(file, "..", written), text.startsWith("// Generated"));
      if (!why) continue;
      console.error(`src/${file} may not import ${written}: ${why}.`);
      process.exitCode = 1;
    }
  }
}

if (import.meta.url === pathToFileURL(process.argv[1]).href) check(`${import.meta.dirname}/../src`);
