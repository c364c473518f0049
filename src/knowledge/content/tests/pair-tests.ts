import { memoize } from "../../../host/lazy.ts";
import { lex } from "../../../syntax/source/lex.ts";
import { likeness } from "../source.ts";
import { type Test, wordsIn } from "./find-tests.ts";

/** Past this many pairs, tests are paired only by name and by body. */
const MAX_PAIRS = 250_000;
/** The share of their words that two tests have in common, for one to be the other under a new name. */
const RENAMED = 0.6;
/** In one file, a new test that holds this much of a lost one's words is that test, rewritten. */
const REWRITTEN = 0.4;
/** A test that has come to hold this much of a lost one's words has absorbed it. It may absorb several. */
const MERGED = 0.75;
/** Fewer shared words than this may be a coincidence. */
const FEWEST_WORDS = 3;
/** A new test that shares this many words with a lost one of its file tries the same code, however it is worded. */
const MANY_WORDS = 7;

/** The share of its calls that a test has in common with the one that stands in its place. */
const SOME_CALLS = 0.3;
/** A test is split into this many at most. */
const MAX_PARTS = 3;

const OF_THE_FRAMEWORK = /^(t|require|vi|jest|pytest)\.|^(not\.)?to[A-Z]|(^|\.)(XCT)?([aA]ssert|[eE]xpect|[sS]hould)/;

const bodyOf = ({ body }: Test): string => body.replace(/[\s;,'"]/g, "");

/** A test that keeps either of these is the same test. */
export const keysOf = (test: Test): string[] => [`name ${test.name}`, `body ${bodyOf(test)}`];

function shareIn({ words }: Test, wanted: readonly string[]): number {
  const shared = wanted.filter((word) => words().has(word)).length;
  return shared < FEWEST_WORDS ? 0 : shared / wanted.length;
}

/** From 0 to 1: how much of the shorter name is in the other. One word in common may be a coincidence. */
function likenessOfNames(old: Test, now: Test): number {
  const [a, b] = [wordsIn(old.name), wordsIn(now.name)];
  const shared = [...a].filter((word) => b.has(word)).length;
  return shared < 2 ? 0 : Math.max(shared / Math.min(a.size, b.size), shared < FEWEST_WORDS ? 0 : RENAMED);
}

/** The functions that it calls, apart from those of the test framework. */
const callsOf = memoize(({ code }: Test): string[] => {
  const own = code.match(/\b[\w.]+(?=[?!]?\()/g)?.filter((name) => !OF_THE_FRAMEWORK.test(name));
  return [...new Set(own?.map((name) => name.slice(name.lastIndexOf(".") + 1)))].filter(
    (name) => wordsIn(name).size > 0,
  );
});

const valuesOf = memoize(({ body }: Test): string[] =>
  Array.from(body.matchAll(/(["'`])(.*?)\1|\b\d[\d.]*/g), ([number, , text]) => text ?? number),
);

const share = <T>(items: readonly T[], fits: (item: T) => boolean): number =>
  items.length === 0 ? 1 : items.filter(fits).length / items.length;

const sharedCalls = (old: Test, now: Test): number =>
  callsOf(old).length === 0 || !now.asserts ? 0 : share(callsOf(old), (name) => callsOf(now).includes(name));

const sharesSubject = (old: Test, now: Test): boolean =>
  now.asserts && [...old.words()].filter((word) => /\D/.test(word) && now.words().has(word)).length >= 2;

/** The rows may stand anywhere in the file. A test's name is often the label of its row. */
function isRowOf(old: Test, now: Test): boolean {
  if (now.table === undefined || sharedCalls(old, now) < RENAMED) return false;
  const { uncommented } = lex(now.source);
  return uncommented.includes(`"${old.name}"`) || share(valuesOf(old), (value) => uncommented.includes(value)) > 0.5;
}

/** The first of a few tests that together hold nearly all of the body of `old`. */
function firstPartOf(old: Test, candidates: readonly Test[]): Test | undefined {
  const words = [...wordsIn(old.body)];
  const parts: Test[] = [];
  let left = words;
  while (parts.length < MAX_PARTS) {
    const rests = candidates.map((now) => ({ now, rest: left.filter((word) => !now.words().has(word)) }));
    const [best] = rests.sort((a, b) => a.rest.length - b.rest.length);
    if (!best || left.length - best.rest.length < FEWEST_WORDS) break;
    parts.push(best.now);
    left = best.rest;
  }
  const isCovered = words.length >= MANY_WORDS && left.length <= words.length * (1 - MERGED);
  return isCovered ? parts.find((now) => sharedCalls(old, now) > 0) : undefined;
}

/** Finds what became of each old test. */
export class Pairing {
  readonly lost: Set<Test>;
  /** The new version of each old test that has one. */
  readonly pairs = new Map<Test, Test>();
  /** The tests of the same file that are new. */
  readonly gained: Set<Test>;

  private readonly own: readonly Test[];

  constructor(old: readonly Test[], now: readonly Test[]) {
    this.own = now;
    [this.lost, this.gained] = [new Set(old), new Set(now)];
    this.findAmong(this.gained);
  }

  /** Pairs lost tests with `candidates` that have the same name or body, or nearly the same words. */
  findAmong(candidates: Set<Test>): void {
    for (const keyOf of [(test: Test) => keysOf(test).join(), ({ name }: Test) => name, bodyOf]) {
      const waiting = new Map<string, Test[]>();
      for (const test of this.lost.size > 0 ? candidates : []) {
        const key = keyOf(test);
        waiting.set(key, [...(waiting.get(key) ?? []), test]);
      }
      for (const old of this.lost) this.join(old, waiting.get(keyOf(old))?.shift(), candidates);
    }
    this.joinBest(candidates, RENAMED, (old, now) => likeness(old.words(), now.words()));
  }

  /** Pairs what is still lost with the tests of its own file that took its place, or took it in. */
  findRewritten(): void {
    const before = new Map([...this.pairs].map(([old, now]) => [now, old]));
    const holders = [...before.keys(), ...this.gained];
    this.joinBest(this.gained, REWRITTEN, (old, now) => shareIn(now, [...old.words()]));
    this.joinBest(this.gained, RENAMED, likenessOfNames);
    for (const old of this.lost.size * holders.length > MAX_PAIRS ? [] : this.lost) {
      const tookIn = (now: Test): boolean =>
        shareIn(
          now,
          [...old.words()].filter((word) => !before.get(now)?.words().has(word)),
        ) >= MERGED;
      this.join(old, holders.find(tookIn), this.gained);
    }
    this.joinBest(this.gained, MANY_WORDS, (old, now) =>
      now.asserts ? [...old.words()].filter((word) => now.words().has(word)).length : 0,
    );
    this.findReplaced();
    // A test that only held subtests lives on in one that has become a test of its own.
    for (const old of this.lost) {
      const isInside = ({ offset }: Test): boolean => old.offset < offset && offset < old.offset + old.body.length;
      this.join(
        old,
        [...this.pairs].find(([inner, now]) => isInside(inner) && inner.name !== now.name)?.[1],
        this.gained,
      );
    }
  }

  /** A new test that stands in a lost one's place, with some of its calls or its words, is that test. A table may be several. */
  private findReplaced(): void {
    const kept = [...this.pairs].filter(([old, now]) => old.name === now.name && this.own.includes(now));
    const placeOf = memoize(
      (test: Test) => kept.filter((pair) => pair[this.lost.has(test) ? 0 : 1].offset < test.offset).length,
    );
    const scoreOf = (old: Test, now: Test): number =>
      placeOf(old) === placeOf(now) ? Math.max(sharedCalls(old, now), sharesSubject(old, now) ? SOME_CALLS : 0) : 0;
    this.joinBest(this.gained, SOME_CALLS, scoreOf);
    const tables = this.own.filter((now) => now.table !== undefined && !kept.some((pair) => pair[1] === now));
    for (const old of this.lost.size * tables.length > MAX_PAIRS ? [] : this.lost)
      this.join(
        old,
        tables.find((now) => scoreOf(old, now) >= RENAMED),
        this.gained,
      );
  }

  /** Pairs what is still lost with the new tests, of any file, into which it was split or of which it became a row. */
  findSpread(elsewhere: readonly Test[]): void {
    const changed = [...this.pairs].filter(([old, now]) => old.table !== now.table || bodyOf(old) !== bodyOf(now));
    const candidates = [...this.gained, ...changed.map(([, now]) => now), ...elsewhere];
    for (const old of this.lost.size * candidates.length > MAX_PAIRS ? [] : this.lost)
      this.join(
        old,
        candidates.find((now) => isRowOf(old, now)) ?? firstPartOf(old, [...this.gained, ...elsewhere]),
        new Set(),
      );
  }

  private joinBest(candidates: Set<Test>, least: number, scoreOf: (old: Test, now: Test) => number): void {
    if (this.lost.size * candidates.size > MAX_PAIRS) return;
    const scored = [...this.lost].flatMap((old) =>
      [...candidates].map((now) => ({ old, now, score: scoreOf(old, now) })),
    );
    for (const { old, now } of scored.filter(({ score }) => score >= least).sort((a, b) => b.score - a.score))
      if (this.lost.has(old) && candidates.has(now)) this.join(old, now, candidates);
  }

  private join(old: Test, now: Test | undefined, candidates: Set<Test>): void {
    if (!now) return;
    this.pairs.set(old, now);
    this.lost.delete(old);
    candidates.delete(now);
  }
}
