// The pin holds the text of each extended policy, so the guard needs no network and no neighbouring checkout.

import * as v from "valibot";
import { lazy } from "../../host/lazy.ts";
import { dirname, join } from "../../host/paths.ts";
import type { Place } from "../../syntax/formats/place.ts";
import { parseToml } from "../../syntax/formats/toml.ts";
import { parsedOnce } from "./parse-cache.ts";
import { PIN_FILE, type PolicyError } from "./policy.ts";

export interface PinnedPolicy {
  /** See `sourceName`. */
  readonly source: string;
  /** The package's version, the commit or, for a path, the start of the text's sha256. */
  readonly pinned?: string;
  readonly text: string;
}

interface Pin {
  readonly policies: readonly (PinnedPolicy & { placeOf(line: number): Place })[];
  readonly error?: PolicyError;
}

export const PIN_VERSION = 1;

export const pinFileOf = (policyFile: string): string => join(dirname(policyFile), PIN_FILE);

export function parsePin(text: string | undefined, file: string): Pin & { readonly isLater?: boolean } {
  if (text === undefined) return { policies: [] };
  const document = lazy(() => parseToml(text.replaceAll("\r\n", "\n")));
  const output = parsedOnce("pin", text, () => {
    const entry = v.object({ source: v.string(), pinned: v.optional(v.string()), text: v.string() });
    const parsed = v.safeParse(v.object({ version: v.literal(PIN_VERSION), policy: v.array(entry) }), document().value);
    return parsed.success ? parsed.output : undefined;
  });
  if (!output) {
    const { value, error } = document();
    const isLater = Number(value.version) > PIN_VERSION;
    const message = isLater
      ? "A later cerrojo wrote this pin. Update cerrojo."
      : `This pin cannot be read${error ? ` (${error.cause})` : ""}. \`cerrojo sync --update\` writes it again.`;
    return { policies: [], isLater, error: { at: { file, line: error?.line ?? 1 }, message, isInComposition: true } };
  }
  return {
    policies: output.policy.map((policy, index) => ({
      ...policy,
      placeOf: (line) => ({ file, line: document().lineOf(["policy", index, "text"]) + line }),
    })),
  };
}
