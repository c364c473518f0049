import { likeness } from "../source.ts";
import { type Test, wordsIn } from "./find-tests.ts";

/** Past this many pairs, tests are paired only by name and by body. */
const MAX_PAIRS = 250_000;
/** The share of their words that two tests have in common, for one to be the other under a new name. */
const RENAMED = 0.6;
/** In one file, a new test that holds this much of a lost one's words is that test, rewritten. */
const REWRITTEN = 0.4;
/** A test that has come to hold this much of a lost one's words has taken it in, with any number of others. */
const MERGED = 0.75;
/** Fewer shared words than this are chance. */
const FEWEST_WORDS = 3;
/** A new test that shares this many words with a lost one of its file tries the same code, however it is worded. */
const MANY_WORDS = 7;

const bodyOf = ({ body }: Test): string => body.replace(/[\s;,'"]/g, "");

/** A test that keeps either of these is the same test. */
export const keysOf = (test: Test): string[] => [`name ${test.name}`, `body ${bodyOf(test)}`];

function shareIn({ words }: Test, wanted: readonly string[]): number {
  const shared = wanted.filter((word) => words().has(word)).length;
  return shared < FEWEST_WORDS ? 0 : shared / wanted.length;
}

/** From 0 to 1: how much of the shorter name is in the other. One word in common is chance. */
function likenessOfNames(old: Test, now: Test): number {
  const [a, b] = [wordsIn(old.name), wordsIn(now.name)];
  const shared = [...a].filter((word) => b.has(word)).length;
  return shared < 2 ? 0 : Math.max(shared / Math.min(a.size, b.size), shared < FEWEST_WORDS ? 0 : RENAMED);
}

/** Finds what became of each old test. */
export class Pairing {
  readonly lost: Set<Test>;
  /** The new version of each old test that has one. */
  readonly pairs = new Map<Test, Test>();
  /** The tests of the same file that are new. */
  readonly gained: Set<Test>;

  constructor(old: readonly Test[], now: readonly Test[]) {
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
