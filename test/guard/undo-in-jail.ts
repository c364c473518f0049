// Bundled and started inside the jail by undo-property.test.ts. Makes random projects, and really runs random commands.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { readCopies } from "../../src/apps/guard/undo/copies.ts";
import { storeOf } from "../../src/apps/guard/undo/keep-copy.lazy.ts";
import { restore } from "../../src/apps/guard/undo/restore.ts";
import { diskHost } from "../../src/host/machine/disk.ts";
import { answerIn, payloadOf, policyWith, respondIn } from "../support/guard.ts";

if (!fs.existsSync("/opt/undo")) throw new Error("not inside the jail");
const ROOT = "/case/repo";
const OUTSIDE = "/case/home/Documents";
const NAMES = [
  "a.ts",
  "src/b.ts",
  "src/deep/c d.md",
  "src/ñ.bin",
  "docs/-e.txt",
  ".env",
  "src/dev.db",
  `${OUTSIDE}/f.txt`,
];
const sh = (script) => spawnSync("bash", ["-c", script], { cwd: ROOT });

const file = fc.constantFrom(...NAMES).map((name) => `'${path.resolve(ROOT, name).replace(ROOT, ".")}'`);
const folder = fc.constantFrom("src", "src/deep", "docs", OUTSIDE);
const step = fc
  .tuple(file, file, folder, folder)
  .chain(([a, b, d, e]) =>
    fc.constantFrom(
      ...[
        `rm -f ${a} ${b}`,
        `rm -rf ${d}`,
        `rm -rf ${d}/*`,
        `unlink ${a}`,
        `shred -n1 -u ${a}`,
        `find ${d} -type f -delete`,
      ],
      ...[
        `find ${d} -name '*.*' -print0 | xargs -0 rm -f`,
        `echo x > ${a}`,
        `: > ${a}`,
        `cat ${b} > ${a}`,
        `sort ${a} > ${a}`,
      ],
      ...[
        `date | tee ${a}`,
        `truncate -s 1 ${a}`,
        `dd if=/dev/zero of=${a} bs=8 count=1`,
        `cp ${a} ${b}`,
        `mv ${a} ${b}`,
      ],
      ...[
        `install ${a} ${b}`,
        `ln -sf /nowhere ${a}`,
        `mv ${a} moved; rm moved`,
        `cp -r ${d}/. ${e}`,
        `mv ${d} gone && rm -r gone`,
      ],
      ...[
        `node -e "fs.rmSync('${d}', { recursive: true })"`,
        "git reset -q --hard",
        "git checkout -q .",
        `git restore ${a}`,
      ],
      ...["git clean -qfd", "git clean -qfdx", `git rm -qrf ${d}`, "git stash -qu && git stash drop -q"],
    ),
  );
const state = fc.record({
  standing: fc.constantFrom("committed", "changed", "staged", "untracked", "missing"),
  bytes: fc.uint8Array({ maxLength: 300, size: "max" }),
  mode: fc.constantFrom(0o644, 0o600, 0o755),
});

function layOut(states) {
  sh(`find . -mindepth 1 -delete; rm -rf ${OUTSIDE}; git init -q; printf '.env\\n*.db\\n' >.gitignore`);
  fs.writeFileSync(
    `${ROOT}/cerrojo.toml`,
    policyWith({ keep: 'deny = [{ effect = "discard-work" }]' }, 'mode = "watch"'),
  );
  const write = (standings, version) => {
    for (const [at, { standing, bytes, mode }] of states.entries()) {
      const name = path.resolve(ROOT, NAMES[at]);
      if (!standings.includes(standing)) continue;
      fs.mkdirSync(path.dirname(name), { recursive: true });
      fs.writeFileSync(name, Buffer.concat([Buffer.from(`${version} ${at}\n`), bytes]), { mode });
    }
  };
  write(["committed", "changed", "staged"], "committed");
  sh("git add -A; git commit -qm start");
  write(["staged"], "staged");
  if (states.some(({ standing }) => standing === "staged")) sh("git add -A");
  write(["changed", "untracked"], "unsaved");
}

function snapshot() {
  const names = [ROOT, "/case/home"].flatMap((top) =>
    fs.readdirSync(top, { recursive: true }).map((name) => `${top}/${name}`),
  );
  const files = names.filter((name) => !name.includes("/.git/") && fs.lstatSync(name).isFile());
  return new Map(files.map((name) => [name, fs.readFileSync(name, "hex")]));
}

/** What the files held that is now nowhere: neither on the disk, nor in the last commit. */
function lostSince(before) {
  const now = new Set(snapshot().values());
  const committed = (name) => sh(`git show 'HEAD:${path.relative(ROOT, name)}'`).stdout.toString("hex");
  return [...before].filter(([name, bytes]) => !now.has(bytes) && committed(name) !== bytes).map(([name]) => name);
}

let destructive = 0;
const states = fc.array(state, { minLength: NAMES.length, maxLength: NAMES.length });
const bringsAllBack = fc.property(states, fc.array(step, { minLength: 1, maxLength: 3 }), (chosen, steps) => {
  layOut(chosen);
  const [before, command] = [snapshot(), steps.join("; ")];
  const { answer } = answerIn(respondIn({ root: ROOT, host: diskHost }, payloadOf(command, ROOT)));
  if (answer !== "pass") throw new Error(`watch mode answered ${answer}`);
  sh(command);
  const [lost, after] = [lostSince(before), snapshot()];
  if (lost.length > 0) destructive++;
  const store = storeOf(diskHost(), ROOT);
  const [copy] = readCopies(store).copies;
  const { replacedIn } = copy ? restore(store, copy) : {};
  const restored = snapshot();
  const missing = lost.filter((name) => restored.get(name) !== before.get(name));
  if (missing.length > 0) throw new Error(`${command} lost ${missing}, with ${chosen.map(({ standing }) => standing)}`);
  if (replacedIn)
    restore(
      store,
      readCopies(store).copies.find(({ id }) => id === replacedIn),
    );
  const again = snapshot();
  const overwritten = [...after].filter(([name, bytes]) => again.get(name) !== bytes);
  if (overwritten.length > 0) throw new Error(`newer work was lost: ${overwritten[0][0]}`);
});
fc.assert(bringsAllBack, {
  seed: Number(process.argv[2]),
  numRuns: Number(process.argv[3]),
  endOnFailure: true,
  includeErrorInReport: true,
});
process.stdout.write(String(destructive));
