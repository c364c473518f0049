import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

function notice(folder) {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|copying|notice)/i.test(file));
  if (!license && files.length === 0) throw new Error(`${name} is bundled, and states no licence.`);
  const texts = files.map((file) => readFileSync(join(folder, file), "utf8").trim());
  return [`${name} ${version} (${license ?? "see below"})`, ...texts].join("\n\n");
}

/** The licence of every package that one of the bundled `files` belongs to. */
export function licencesOf(files) {
  const folders = new Set(files.flatMap((file) => file.match(/.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []));
  const notices = [...new Set([...folders].map(notice))].sort();
  return `${["cerrojo bundles the packages below.", ...notices].join(`\n\n${"-".repeat(80)}\n\n`)}\n`;
}
