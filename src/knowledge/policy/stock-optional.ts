import type { RuleDraft } from "./draft.ts";

/** Stock rules that `init` offers and `--yes` leaves out, since ordinary work meets them now and then. */
export const optionalRules: readonly RuleDraft[] = [
  {
    id: "ask-before-weakening-tests",
    say: "Ask before skipping or deleting a test, or lowering a coverage threshold.",
    because: "A test that no longer runs cannot fail, and the fault that it found stays.",
    instead: "Fix the code. If the test itself is wrong, say why.",
    ask: [{ effect: "weaken-tests" }],
  },
  {
    id: "ask-before-silencing-checkers",
    say: "Ask before silencing the linter or the type checker.",
    because: "A suppression hides this error, and every later one in that place.",
    instead: "Fix what the checker reports.",
    ask: [{ effect: "silence-checker" }],
  },
];
