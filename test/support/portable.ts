// Which test files a system can run. A file runs wherever the system has all that the file uses, so a new one needs no entry.
import fs from "node:fs";
import path from "node:path";

const TESTS = path.resolve(import.meta.dirname, "..");

const LACKS = [
  // Shell lines are written for GNU's tools, and the jail is Linux's.
  { systems: ["darwin", "win32"], sign: /node:child_process|tools\/lib\/jail|\/proc\// },
  // A scratch folder holds links and run bits, and its paths go to the engine as they are.
  { systems: ["win32"], sign: /\b(scratch|scratchFolder|onDisk|playIn)\b/ },
];
/** Written to use each system's own shell, git and sandbox. */
const FOR_EVERY_SYSTEM = "platforms/this-system.test.ts";

/** A test's text, with that of the helpers in its own folder. Those in support/ work on every system that has a scratch folder. */
function textOf(file) {
  const text = fs.readFileSync(file, "utf8");
  const helpers = [...text.matchAll(/^(?:import .*|\}) from "((?:\.\/|\.\.\/(?!support\/)\w+\/)[\w-]+\.ts)"/gm)];
  return text + helpers.map(([, name]) => textOf(path.resolve(file, "..", name))).join("");
}

export const testFilesFor = (system) =>
  fs
    .readdirSync(TESTS, { recursive: true })
    .map((name) => name.replaceAll("\\", "/"))
    .filter((name) => name.endsWith(".test.ts"))
    .filter(
      (name) =>
        name === FOR_EVERY_SYSTEM ||
        !LACKS.some(({ systems, sign }) => systems.includes(system) && sign.test(textOf(`${TESTS}/${name}`))),
    )
    .map((name) => `test/${name}`);
