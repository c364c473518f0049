import { maskNamedValues, mayHoldSecret } from "../../syntax/formats/secret-hint.ts";
import type * as secrets from "../../syntax/formats/secrets.ts";

export type Scanner = Pick<typeof secrets, "findSecrets" | "maskSecrets">;

/** The scanner is a bundle of its own, since few calls need it. */
const load = (): Scanner => require("./guard-secrets.cjs");

/** A value is named by a sign or by a long option. Most commands have neither, which spares compiling the patterns. */
const maskIfNamed = (text: string): string => (/[=:]|--\S+ /.test(text) ? maskNamedValues(text) : text);

export const lazyScanner: Scanner = {
  findSecrets: (text, path) => (mayHoldSecret(text) ? load().findSecrets(text, path) : []),
  maskSecrets: (text) => (mayHoldSecret(text) ? load().maskSecrets(text) : maskIfNamed(text)),
};
