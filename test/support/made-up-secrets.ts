import { createHash } from "node:crypto";

/** Text that looks random and is the same on every run. Keys are put together here, so that no file holds one. */
export function noise(length, alphabet = "ABCDEFGHJKLMNPQRSTUVWabcdefghijkmnopqrstuvw23456789") {
  const bytes = createHash("shake256", { outputLength: length }).update(`${length}`).digest();
  return Array.from(bytes, (byte) => alphabet[byte % alphabet.length]).join("");
}

export const GITHUB_TOKEN = `ghp_${noise(36)}`;
