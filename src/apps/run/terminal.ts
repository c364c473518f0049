import process from "node:process";
import { createInterface } from "node:readline";

/** A person at a terminal, who is asked one thing at a time. */
export interface Terminal {
  confirm(text: string, question: string): Promise<boolean>;
  /** Holds output back while a question is open, so that nothing scrolls it away. */
  whenFree(print: () => void): void;
}

/** Input that arrives this soon after a question was typed before it appeared, and is ignored. */
const TYPED_AHEAD_MS = 150;

function ask(text: string, question: string, signal: AbortSignal): Promise<boolean> {
  return new Promise((resolve) => {
    if (signal.aborted || process.stdin.readableEnded) return resolve(false);
    process.stderr.write(`${text}\n  ${question} [y/N] `);
    // The terminal stays in its usual mode, so Ctrl-C is a signal here as everywhere.
    const lines = createInterface({ input: process.stdin, terminal: false, signal });
    const opened = Date.now();
    lines.on("line", (line) => {
      if (Date.now() - opened < TYPED_AHEAD_MS) return;
      resolve(/^y(es)?$/i.test(line.trim()));
      lines.close();
    });
    lines.on("close", () => resolve(false));
  });
}

/** Undefined when nobody could see a question or answer it. */
export function openTerminal(signal: AbortSignal): Terminal | undefined {
  if (!process.stdin.isTTY || !process.stderr.isTTY) return undefined;
  // The terminal has echoed ^C, so start a new line.
  signal.addEventListener("abort", () => process.stderr.write("\n"));
  let queue: Promise<unknown> = Promise.resolve();
  let held: (() => void)[] | undefined;
  return {
    whenFree: (print) => (held ? held.push(print) : print()),
    confirm(text, question) {
      const answer = queue.then(async () => {
        const waiting: (() => void)[] = [];
        held = waiting;
        const isYes = await ask(text, question, signal);
        held = undefined;
        for (const print of waiting) print();
        return isYes;
      });
      queue = answer;
      return answer;
    },
  };
}
