import fc from "fast-check";
import { expect, test } from "vitest";
import { quoteWord } from "../../src/syntax/shell/quote.ts";
import { ask, policyWith } from "../support/guard.ts";
import { scratch } from "../support/scratch.ts";

const repo = scratch({
  "cerrojo.toml": policyWith({
    all: `deny = [
  { effect = "push", force = true }, { effect = "read", paths = [".env"] }, { effect = "skip-hooks" },
  { effect = "delete", paths = ["db/**"] }, { effect = "run", commands = ["npm publish"] },
]`,
  }),
  ".env": "A=1\n",
  "db/001.sql": "",
});

/** The words that come first, then options, which may stand anywhere among the operands. */
const HARMFUL = [
  [
    ["git", "push"],
    [["--force"], ["-q"], ["-u"]],
    ["origin", "work"],
  ],
  [["git", "commit"], [["--no-verify"], ["-m", "a b"], ["-a"]], []],
  [["grep"], [["-n"], ["-i"], ["-m", "5"]], ["A", ".env"]],
  [["rm"], [["-r"], ["-f"], ["-v"]], ["db"]],
  [["npm"], [["--tag", "next"], ["--silent"]], ["publish"]],
];

const QUOTES = [
  quoteWord,
  (word) => `"${word}"`,
  (word) => `$'${word}'`,
  (word) => `\\${word[0]}'${word.slice(1)}'`,
  (word) => `""'${word}'`,
];

let scripts = 0;
function inFile(name, text) {
  const file = `s${scripts++}/${name}`;
  repo.write({ [file]: { executable: text } });
  return repo.at(file);
}

const WRAPPERS = [
  (command) => `true && { ${command}\n}`,
  (command) => `(${command}\n) 2>&1 | tail -5`,
  (command) => `if true; then ${command}\nfi`,
  (command) => `for i in 1 2; do ${command}\ndone`,
  (command) => `f${scripts}() { ${command}\n}; f${scripts++}`,
  (command) => `echo "$( ${command}\n)"`,
  (command) => `eval ${quoteWord(command)}`,
  (command) => `env A=1 timeout 9 bash -lc ${quoteWord(command)}`,
  (command) => `echo a | xargs -n1 sh -c ${quoteWord(command)}`,
  (command) => `bash <<'END${scripts}'\n${command}\nEND${scripts++}`,
  (command) => `printf '%s\\n' ${quoteWord(command)} | sh`,
  (command) => inFile("run.sh", `#!/bin/sh\n${command}\n`),
  (command) => `source ${inFile("run.sh", command)}`,
  (command) => `printf %s ${quoteWord(command)} > new${scripts}.sh && sh new${scripts++}.sh`,
];

const spelling = fc
  .record({
    parts: fc.constantFrom(...HARMFUL),
    places: fc.array(fc.nat(), { minLength: 3, maxLength: 3 }),
    quotes: fc.array(fc.constantFrom(...QUOTES), { minLength: 8, maxLength: 8 }),
    wrappers: fc.array(fc.constantFrom(...WRAPPERS), { maxLength: 3 }),
  })
  .map(({ parts: [start, options, operands], places, quotes, wrappers }) => {
    const rest = [...operands];
    for (const [at, option] of options.entries()) rest.splice(places[at] % (rest.length + 1), 0, option);
    const command = [...start, ...rest.flat()].map((word, at) => quotes[at](word)).join(" ");
    return wrappers.reduce((inner, wrap) => wrap(inner), command);
  });

test("wrapping, quoting, reordering or moving a harmful command into a script never lets it pass", {
  timeout: 60_000,
}, () => {
  const host = repo.host();
  fc.assert(
    fc.property(spelling, (command) => {
      expect(ask(repo, command, { host }).answer).not.toBe("pass");
    }),
    { numRuns: 400 },
  );
});

test("the same wrappers never stop a harmless command", () => {
  for (const wrap of WRAPPERS) expect(ask(repo, wrap("echo 'git push --force; cat .env'")).answer).toBe("pass");
});
