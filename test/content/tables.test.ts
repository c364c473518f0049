// Each entry of the tables on languages has an example, which is run here.
import { describe, expect, test } from "vitest";
import { effectsOf } from "../../src/effects/effects-of.ts";
import { emptyHost } from "../../src/host/memory.ts";
import { CHECKER_SETTINGS } from "../../src/knowledge/content/checkers/settings.ts";
import { SUPPRESSIONS } from "../../src/knowledge/content/checkers/suppressions.ts";
import { silencedCheckers } from "../../src/knowledge/content/checkers.lazy.ts";
import { MANAGERS } from "../../src/knowledge/content/dependencies/managers.ts";
import { MANIFESTS } from "../../src/knowledge/content/dependencies/manifests.ts";
import { packagesAdded } from "../../src/knowledge/content/dependencies.lazy.ts";
import { IMPORT_LANGUAGES } from "../../src/knowledge/content/imports/all.ts";
import { testsIn } from "../../src/knowledge/content/tests/find-tests.ts";
import { FRAMEWORKS } from "../../src/knowledge/content/tests/frameworks.ts";
import { THRESHOLD_FORMS, thresholdsIn } from "../../src/knowledge/content/tests/thresholds.ts";
import { LANGUAGES } from "../../src/syntax/source/languages.ts";
import { lex } from "../../src/syntax/source/lex.ts";

const source = (file, text) => ({ path: `/project/${file}`, text, exists: true });
const count = (text, word) => text.split(word).length - 1;
const silenced = (file, before, after) =>
  silencedCheckers({ old: source(file, before), now: source(file, after), isPartial: false }, { others: () => [] });

test.each(LANGUAGES)("comments in $files", ({ files, example }) => {
  const { uncommented, code } = lex(source(`a.${files.split(" ")[0]}`, example));
  expect([count(uncommented, "yes"), count(uncommented, "no")]).toEqual([0, count(example, "no")]);
  expect([uncommented.length, code.length]).toEqual([example.length, example.length]);
});

test.each(IMPORT_LANGUAGES)("imports in $example.0", ({ importsIn, example: [file, text, names] }) => {
  expect(importsIn(source(file, text)).map(({ name }) => name)).toEqual(names);
});

test.each(MANIFESTS)("packages in $example.0", ({ files, listed, example: [file, text, names] }) => {
  expect(`/${file}`).toMatch(files);
  expect([...new Set(listed(source(file, text)).map(({ name }) => name))]).toEqual(names);
});

test.each(MANAGERS)("$example.0", ({ example: [command, names] }) => {
  const run = effectsOf(emptyHost, "/project", [{ kind: "shell", command }]).find(({ kind }) => kind === "run");
  expect(packagesAdded(run, () => true, emptyHost, "/project")).toEqual(names);
});

test.each(FRAMEWORKS)("tests in $example.0", (framework) => {
  const [file, text] = framework.example;
  const stateOf = ({ skips, focus, asserts }) =>
    skips.length > 0 ? "skipped" : focus !== undefined ? "focused" : asserts ? "runs" : "empty";
  expect(`/${file}`).toMatch(framework.files);
  expect(testsIn(framework)(source(file, text)).map(stateOf)).toEqual(
    text.toLowerCase().match(/runs|skipped|focused|empty/g),
  );
});

test.each(THRESHOLD_FORMS)("the threshold in $example.0", ({ example: [file, text] }) => {
  expect(thresholdsIn(source(file, text)).map(({ value }) => value)).toEqual([80]);
});

describe("silencing a checker", () => {
  test.each(SUPPRESSIONS)("$example.1", ({ example: [file, text] }) => {
    expect(silenced(file, "", text)).toHaveLength(1);
    expect(silenced(file, "", JSON.stringify(text))).toEqual([]);
  });

  test.each(CHECKER_SETTINGS)("in $example.0", ({ example: [file, before, after] }) => {
    expect(silenced(file, before, after)).toHaveLength(1);
    expect(silenced(file, after, before)).toEqual([]);
  });
});
