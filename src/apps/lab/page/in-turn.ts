import { useEffect, useState } from "preact/hooks";

/** The results of `jobs` so far. They are done one at a time, and only in a pause of the typing, so that no key waits. */
export function useInTurn<Result>(jobs: readonly (() => Result)[], pauseMs: number): readonly Result[] {
  const [done, setDone] = useState({ jobs, results: [] as Result[] });
  useEffect(() => {
    let results: Result[] = [];
    let timer = setTimeout(next, pauseMs);
    function next(): void {
      const job = jobs[results.length];
      if (!job) return;
      results = [...results, job()];
      setDone({ jobs, results });
      timer = setTimeout(next, 0);
    }
    function postpone(): void {
      clearTimeout(timer);
      timer = setTimeout(next, pauseMs);
    }
    addEventListener("input", postpone);
    return () => {
      clearTimeout(timer);
      removeEventListener("input", postpone);
    };
  }, [jobs]);
  return done.jobs === jobs ? done.results : [];
}
