// The engine is synchronous, and git's walks of history take as long as all the rest of `check`. To overlap the two, a
// slow question starts git in the background and throws; the task that asked runs again once the answer is there.

import { setImmediate as nextTurn } from "node:timers/promises";
import { AnswerPending, type Host } from "../host.ts";
import { ifPossible } from "../if-possible.ts";
import { diskHost, LIST_FILES } from "./disk.ts";
import { type GitResult, runGitInBackground } from "./git-process.ts";

export interface BackgroundGit {
  /** Outside `runAll` it is an ordinary disk host. */
  readonly host: Host;
  /** Git starts by listing the files. This takes `steps` in order until it has, and leaves the rest undone. */
  whileListing(steps: readonly (() => unknown)[]): Promise<void>;
  /** Starts `tasks` in order, and goes on to the next while one waits for git. Each must remember its own result. */
  runAll(tasks: readonly (() => unknown)[]): Promise<void>;
}

/** For the repository that holds `path`. */
export function backgroundGit(path: string): BackgroundGit {
  const started = new Map<string, Promise<unknown>>();
  const results = new Map<string, GitResult>();
  const keyOf = (root: string, args: readonly string[], input: string): string => JSON.stringify([root, args, input]);
  let unfinished = 0;

  function start(root: string, args: readonly string[], input: string): Promise<unknown> {
    const key = keyOf(root, args, input);
    const arrival =
      started.get(key) ?? runGitInBackground(root, args, input).then((result) => results.set(key, result));
    started.set(key, arrival);
    return arrival;
  }

  const host = diskHost({
    answerAhead(root, args, input, pace) {
      const key = keyOf(root, args, input);
      const result = results.get(key);
      // With only one task left there is no other work to do meanwhile, so git runs in the foreground.
      if (!result && pace === "slow" && unfinished > 1) throw new AnswerPending(start(root, args, input));
      // The disk host remembers the answer from here on.
      results.delete(key);
      return result;
    },
  });

  async function finish(task: () => unknown): Promise<void> {
    try {
      task();
    } catch (error) {
      // A task that fails in another way does so again when its result is asked for, and is reported there.
      if (error instanceof AnswerPending) return error.arrival.then(() => finish(task));
    }
    unfinished--;
  }

  async function runAll(tasks: readonly (() => unknown)[]): Promise<void> {
    unfinished = tasks.length;
    const running: Promise<void>[] = [];
    for (const task of tasks) {
      running.push(finish(task));
      // Node feeds git, and takes its output, only between turns.
      await nextTurn();
    }
    await Promise.all(running);
  }

  const repository = host.repository(host.realPath(path) ?? path);
  const listed = repository && start(repository.root, LIST_FILES, "");

  async function whileListing(steps: readonly (() => unknown)[]): Promise<void> {
    for (const step of steps) {
      await nextTurn();
      if (results.size > 0) break;
      // A step that fails does so again in the task that needs it, and is reported there.
      ifPossible(step);
    }
    await listed;
  }

  return { host, whileListing, runAll };
}
