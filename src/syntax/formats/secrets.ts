import type { Host } from "../../host/host.ts";
import { lazy } from "../../host/lazy.ts";
import { knownSecrets } from "./masking/known-values.ts";
import { maskedData, maskedFile } from "./masking/structured.ts";
import { secretSpans, withMasks } from "./masking/text.ts";

export { findSecrets, type SecretFinder } from "./masking/keys.ts";

/** Puts `[secret]` in place of each secret, in whatever is printed, served or stored. Masking twice changes nothing. */
export interface Masker {
  /** A sentence, a command or a program's output. Mask before you cut it short or fold it. */
  text(text: string): string;
  /** A file's whole text. JSON, TOML and YAML still parse afterwards, and every line stays where it was. */
  file(text: string, path: string): string;
  /** A copy of plain data. `keys` lead to it, if it is part of a settings file. */
  data<Data>(data: Data, keys?: readonly string[]): Data;
}

const maskerKnowing = (known: () => readonly string[]): Masker => ({
  text: (text) => withMasks(text, secretSpans(text, known())),
  file: (text, path) => maskedFile(text, path, known()),
  data: (data, keys = []) => maskedData(data, keys, known()),
});

/**
 * The masker for everything that leaves cerrojo. Besides what a shape, a name or an option gives away, it knows the
 * secrets of the environment and of the `.env` files of the projects that hold `folders`, which it reads on first use.
 */
export const maskerFor = (host: Host, ...folders: string[]): Masker =>
  maskerKnowing(lazy(() => [...new Set(folders)].flatMap((folder) => knownSecrets(host, folder))));

/** For code that has no host, or that must mask a text before it cuts it. The output still goes through `maskerFor`. */
export const { text: maskSecrets, data: maskSecretsIn } = maskerKnowing(() => []);
