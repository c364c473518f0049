import process from "node:process";

/** The released lines of Node on which the bindings that we use are known to work. */
const HAS_KNOWN_BINDINGS = /^v2[024]\./;

/**
 * One of Node's own bindings, for the two places where the public module costs a fifth of Node's whole start.
 * Undefined on other releases, and where Node refuses it: the caller then takes the public module.
 */
export function nodeBinding<Binding>(name: "pipe_wrap" | "spawn_sync"): Binding | undefined {
  if (!HAS_KNOWN_BINDINGS.test(process.version)) return undefined;
  try {
    return (process as unknown as { binding(name: string): Binding }).binding(name);
  } catch {
    return undefined;
  }
}
