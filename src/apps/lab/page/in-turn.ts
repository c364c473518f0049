import { useEffect, useState } from "preact/hooks";

/** The results of `jobs` so far. They are done one at a time after a pause, so that typing never waits for them all. */
export function useInTurn<Result>(jobs: readonly (() => Result)[], pauseMs: number): readonly Result[] {
  const [done, setDone] = useState({ jobs, results: [] as Result[] });
  useEffect(() => {
    let timer = setTimeout(next, pauseMs, []);
    function next(before: Result[]): void {
      const job = jobs[before.length];
      if (!job) return;
      const results = [...before, job()];
      setDone({ jobs, results });
      timer = setTimeout(next, 0, results);
    }
    return () => clearTimeout(timer);
  }, [jobs]);
  return done.jobs === jobs ? done.results : [];
}
