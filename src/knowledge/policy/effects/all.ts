// One line for each effect that a rule can name. See "Add an effect" in CONTRIBUTING.md.
export * as commit from "./commit.ts";
export * as dependency from "./dependency.ts";
export * as discardWork from "./discard-work.ts";
export * as fetch from "./fetch.ts";
export * as imports from "./import.ts";
export * as operate from "./operate.ts";
export * as push from "./push.ts";
export * as read from "./read.ts";
export * as revealSecret from "./reveal-secret.ts";
export * as run from "./run.ts";
export * as silenceChecker from "./silence-checker.ts";
export * as skipHooks from "./skip-hooks.ts";
export * as text from "./text.ts";
export * as tool from "./tool.ts";
export * as weakenTests from "./weaken-tests.ts";
export * as write from "./write.ts";
