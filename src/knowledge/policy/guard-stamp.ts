// The lines at the top of each of the guard's files, which name the release and the hash of the rest.

/** The first line, and in a bundle the three after it, which keep linters and formatters away. */
const STAMP =
  /^(?:# cerrojo \S+, sha256 (\w{64})[^\n]*\n|\/\/ cerrojo \S+, sha256 (\w{64})[^\n]*\n\/\* eslint-disable \*\/\n(?:\/\/ biome-ignore-all [^\n]*\n){2})/;

/** `hash` is absent where the file has no stamp. Line endings do not count, since git and editors convert them. */
export function splitStamp(text: string): { readonly hash?: string; readonly body: string } {
  const unix = text.replaceAll("\r\n", "\n");
  const [stamp = "", ofScript, ofBundle] = STAMP.exec(unix) ?? [];
  return { hash: ofScript ?? ofBundle, body: unix.slice(stamp.length) };
}

export const stampOf = (name: string, version: string, hash: string): string =>
  name.endsWith(".sh")
    ? `# cerrojo ${version}, sha256 ${hash} of what follows this line.\n`
    : `// cerrojo ${version}, sha256 ${hash} of what follows these four lines. @generated
/* eslint-disable */
// biome-ignore-all lint: generated
// biome-ignore-all format: generated
`;
