import { maskNamedValues, mayHoldSecret } from "../formats/secret-hint.ts";
import type * as secrets from "../formats/secrets.ts";

export type Scanner = Pick<typeof secrets, "findSecrets" | "maskSecrets">;

/** The scanner is a bundle of its own, since few calls need it. */
const load = (): Scanner => require("./guard-secrets.cjs");

export const lazyScanner: Scanner = {
  findSecrets: (text, path) => (mayHoldSecret(text) ? load().findSecrets(text, path) : []),
  maskSecrets: (text) => (mayHoldSecret(text) ? load().maskSecrets(text) : maskNamedValues(text)),
};
