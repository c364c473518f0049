import { describe, expect, test } from "vitest";
import { describeChain, describeEffect } from "../../src/effects/describe.ts";
import { effectsOf } from "../../src/effects/effects-of.ts";
import { FAMILIES } from "../../src/effects/programs/index.ts";
import { scratch } from "../support/scratch.ts";

const families = import.meta.glob("../../src/effects/programs/*.ts", { eager: true });

function project() {
  const repo = scratch({
    ".gitignore": ".env\n",
    ".env": "TOKEN=made-up\n",
    "a.md": "a\n",
    "b.md": "b\n",
    "docs/c.md": "The manual\n",
    "clean.sh": { executable: '#!/bin/sh\nrm -r "$1"\n' },
    "package.json": '{\n"scripts": {\n"clean": "rm -r docs",\n"all": "./clean.sh docs" } }',
    Makefile:
      "OUT ?= docs\nclean:\n\t@rm -r $(OUT)\nship: clean\n\tgit push origin $(shell git branch --show-current)\n",
    justfile: "clean out='docs':\n  rm -r {{out}}\n",
  });
  repo.git("switch", "-qc", "work");
  repo.write({ "a.md": "changed\n" });
  return repo;
}

const run = (host, cwd, command) => effectsOf(host, cwd, [{ kind: "shell", command }]);

function described(host, cwd, command) {
  const counts = (effect) => {
    if (effect.kind === "run") return effect.downloaded;
    // A search shows only the files in which it finds something.
    return effect.kind !== "read" || effect.unresolved || effect.find(() => true);
  };
  return run(host, cwd, command)
    .filter(counts)
    .map((effect) => describeEffect(effect, cwd));
}

test("no program has two entries, since the search stops at the first", () => {
  const names = FAMILIES.slice(0, -1).flatMap((family) => family().flatMap(({ names }) => names.trim().split(/\s+/)));
  expect(names.filter((name, at) => names.indexOf(name) !== at)).toEqual([]);
});

test.each(Object.entries(families).filter(([, family]) => family.examples))("the examples of %s", (_, { examples }) => {
  const repo = project();
  const host = repo.host();
  const found = Object.keys(examples).map((command) => [command, described(host, repo.root, command)]);
  expect(Object.fromEntries(found)).toEqual(examples);
});

test("an effect keeps the chain that led to it", () => {
  const repo = project();
  const deletion = run(repo.host(), repo.root, "npm run all").find(({ kind }) => kind === "delete");
  expect(describeChain(deletion)).toBe('npm run all → package.json:4 → ./clean.sh docs → clean.sh:2 → rm -r "$1"');
});

test.each([
  "git status && git diff",
  "npm test | tail",
  "rm -rf docs",
  "git commit -am x",
  "git reset --hard",
  "echo x > b.md",
])("%s starts no git until a rule asks", (command) => {
  const repo = project();
  const real = repo.host();
  const asked = [];
  const repository = { ...real.repository(repo.root), git: (args) => void asked.push(args) };
  expect(run({ ...real, repository: () => repository }, repo.root, command)).not.toEqual([]);
  expect(asked).toEqual([]);
});

describe("limits", () => {
  const doubling = Array.from({ length: 30 }, (_, i) => `f${i}() { f${i + 1}; f${i + 1}; }`).join("\n");
  test.each([
    ["megabytes", `echo ${"x".repeat(3_000_000)}`],
    ["nested substitutions", `${"echo $(".repeat(5000)}x${")".repeat(5000)}`],
    ["nested groups", `${"{ ".repeat(5000)}x${"; }".repeat(5000)}`],
    ["nested wrappers", `${"env ".repeat(5000)}x`],
    ["ten thousand folders", `echo > ${"a/".repeat(10_000)}x`],
    ["braces", `echo ${"{a,b}".repeat(40)}`],
    ["redirects by the thousand", `echo${" >a".repeat(10_000)}`],
    ["renames that hand a text on", Array.from({ length: 3000 }, (_, i) => `mv f${i} f${i + 1}`).join(";")],
    ["functions that double", `${doubling}\nf0`],
  ])("%s are past a limit", (_, command) => {
    const repo = project();
    expect(run(repo.host(), repo.root, command).some((effect) => effect.pastLimit)).toBe(true);
  });

  test.each([
    ["scripts that call each other", "echo 'sh b.sh' > a.sh; echo 'sh a.sh; git push -f' > b.sh; sh a.sh"],
    ["nested loops", `${"for i in {1..100}; do ".repeat(6)}git push -f${"; done".repeat(6)}`],
    ["a text that doubles", `x=ab; ${"x=$x$x; ".repeat(18)}git push -f`],
    ["a long here-document", `cat > big <<'E'\n${"a line of text\n".repeat(40_000)}E\ngit push -f`],
  ])("%s are followed to the end", (_, command) => {
    const repo = project();
    const effects = run(repo.host(), repo.root, command);
    expect(effects.some((effect) => effect.force)).toBe(true);
    expect(effects.some((effect) => effect.pastLimit)).toBe(false);
  });
});
