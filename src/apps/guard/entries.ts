// What `guard.cjs` can start. The build turns all that these use into the guard's bundles.
export { runAfter, runGate } from "./gates/main.ts";
export { runHook } from "./hook.ts";
export { saveInCache } from "./save-in-cache.ts";
