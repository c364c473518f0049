const squeezed = (name: string): string => name.toLowerCase().replace(/[-_]/g, "");

/** Whether a newer client may know this name: it is written like the known ones, and is not one of them in disguise. */
export function mayBeNewer(name: unknown, known: readonly string[]): boolean {
  const style = /^[A-Z]/.test(known[0] ?? "") ? /^[A-Z][A-Za-z]+$/ : /^[a-z][a-zA-Z_]*$/;
  return typeof name === "string" && style.test(name) && !known.some((one) => squeezed(one) === squeezed(name));
}
