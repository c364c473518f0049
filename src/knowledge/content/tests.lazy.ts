import { lazy } from "../../host/lazy.ts";
import { relative } from "../../host/paths.ts";
import { groupsOf } from "../../syntax/formats/groups.ts";
import { languageOf, lex } from "../../syntax/source/lex.ts";
import { settingsIn } from "../../syntax/source/settings.ts";
import type { Breach, Source, Surroundings, Versions } from "./source.ts";
import { type Test, testsIn } from "./tests/find-tests.ts";
import { FRAMEWORKS, type Framework } from "./tests/frameworks.ts";
import { keysOf, Pairing } from "./tests/pair-tests.ts";
import { THRESHOLD_FORMS, thresholdsIn } from "./tests/thresholds.ts";

/** Without `text`, the framework of any tests that a file of this name may hold. */
function frameworkOf(path: string, root: string, text?: string): Framework | undefined {
  const [language, name] = [languageOf(path)?.name ?? "", `/${relative(root, path)}`];
  if (/\/(__)?(fixtures?|testdata)(__)?\//.test(name)) return undefined;
  return FRAMEWORKS.find(
    ({ languages, files, inSource }) =>
      languages.includes(language) && (files.test(name) || (inSource && (text?.includes(inSource) ?? true))),
  );
}

function testsOf(source: Source, root: string): Test[] {
  const framework = frameworkOf(source.path, root, source.text);
  return framework ? testsIn(framework)(source) : [];
}

const holdsThresholds = (path: string): boolean => THRESHOLD_FORMS.some(({ files }) => files.test(path));

export const mayHoldTests = (path: string, root: string): boolean =>
  frameworkOf(path, root) !== undefined || holdsThresholds(path);

/** The text of the file's first test that runs, with the line that starts it. */
export function firstTest(source: Source, root: string): { readonly line: string; readonly name: string } | undefined {
  const test = testsOf(source, root).find(({ skips, name }) => skips.length === 0 && name !== "");
  return test && { name: test.name, line: source.text.slice(test.offset).split("\n", 1)[0] ?? "" };
}

const compared = ({ old, now }: Versions, root: string): Pairing => new Pairing(testsOf(old, root), testsOf(now, root));

/** An assertion may have moved into a function that the test now calls. */
function callsNewHelper(old: Test, now: Test): boolean {
  const { code } = lex(now.source);
  return [...now.code.matchAll(/\b(\w+)[!(](t\b)?/g)].some(({ 1: name = "", 2: takesT }) => {
    if (old.code.includes(name)) return false;
    const isDefinedHere = new RegExp(String.raw`\b(def|fn|fun|func|function|void|const) ${name}\b`).test(code);
    return takesT !== undefined || isDefinedHere || /^_?(check|verify|ensure|validate|must|should|compare)/i.test(name);
  });
}

/** The ways in which a rule can name a weakening. A test that is commented out is both skipped and deleted. */
const WAYS = {
  skip: ["skip"],
  focus: ["skip"],
  "comment out": ["skip", "delete"],
  delete: ["delete"],
  "take the last assertion from": ["assertion"],
} as const;

interface Weakening extends Breach {
  readonly ways: readonly ("skip" | "delete" | "assertion" | "threshold")[];
}

function breach(verb: keyof typeof WAYS, old: Test, { source }: Test, offset: number): Weakening {
  const name = old.name === "" ? "a test" : `the test "${old.name.slice(0, 100)}"`;
  return {
    what: `${verb} ${name}`,
    source,
    offset,
    keys: keysOf(old).map((key) => `${verb} ${key}`),
    ways: WAYS[verb],
  };
}

function weakened(old: Test, now: Test, isPartial: boolean): Weakening | [] {
  if (now.skips.length > old.skips.length) return breach("skip", old, now, now.skips.at(-1) ?? now.offset);
  if (now.focus !== undefined && old.focus === undefined) return breach("focus", old, now, now.focus);
  const losesAssertion =
    old.asserts && !now.asserts && old.skips.length === 0 && !isPartial && !callsNewHelper(old, now);
  return losesAssertion ? breach("take the last assertion from", old, now, now.offset) : [];
}

function lowered({ old, now }: Versions, around: Surroundings): Weakening[] {
  const had = thresholdsIn(old);
  if (had.length === 0 || (!settingsIn(now) && settingsIn(old))) return [];
  const has = new Map(groupsOf(thresholdsIn(now), ({ key }) => key).map((same) => [same[0].key, same]));
  const anywhere = lazy(() => [now, ...around.others(holdsThresholds).map((other) => other.now)].flatMap(thresholdsIn));
  const measure = (key: string): string => key.replace(/^.*>|^-+(cov-)?/, "").replace("_", "-");
  const loweredAmong = ({ key, value, offset }: (typeof had)[number], at: number, alike: readonly unknown[]) => {
    const same = has.get(key) ?? [];
    const isOneOfSeveral = same.length > 0 && same.length !== alike.length;
    const kept = same[at];
    // A threshold may move to another table or file, or give way to a demand for full coverage.
    const hasMoved = (): boolean =>
      anywhere().some((one) => one.value >= value && [measure(key), "100"].includes(measure(one.key)));
    if (value === 0 || isOneOfSeveral || (kept ? kept.value >= value : hasMoved())) return [];
    const what = kept
      ? `lower the coverage threshold \`${measure(key)}\` from ${value} to ${kept.value}`
      : `remove the coverage threshold \`${measure(key)}\``;
    return {
      what,
      source: kept ? now : old,
      offset: kept?.offset ?? offset,
      keys: [key],
      ways: ["threshold"] as const,
    };
  };
  return groupsOf(had, ({ key }) => key).flatMap((alike) => alike.flatMap(loweredAmong));
}

export function weakenedTests(versions: Versions & { readonly isPartial: boolean }, around: Surroundings): Weakening[] {
  const { old, now, isPartial } = versions;
  const { root } = around;
  const pairing = compared(versions, root);
  const { lost, gained, pairs } = pairing;
  if (lost.size > 0 && !isPartial) {
    const others = around.others((path) => frameworkOf(path, root) !== undefined);
    const elsewhere = others.flatMap((other) => [...compared(other, root).gained]);
    pairing.findAmong(new Set(elsewhere));
    pairing.findRewritten();
    pairing.findSpread(elsewhere);
  }
  const [bystander] = pairs.keys();
  const focused = [...gained].find(({ focus }) => focus !== undefined);
  const isCommentedOut = ({ name }: Test): boolean =>
    name !== "" && lex(now).comments.some(({ text }) => text.includes(name));
  return [
    ...[...pairs].flatMap(([before, after]) => weakened(before, after, isPartial)),
    // A new test that is focused keeps all the old ones from running.
    ...(focused && bystander && !testsOf(old, root).some(({ focus }) => focus !== undefined)
      ? [{ ...breach("focus", focused, focused, focused.focus ?? 0), keys: ["focus"] }]
      : []),
    ...(isPartial ? [] : [...lost]).map((test) => ({
      ...breach(isCommentedOut(test) ? "comment out" : "delete", test, test, test.offset),
      keys: keysOf(test),
    })),
    ...(isPartial ? [] : lowered(versions, around)),
  ];
}
