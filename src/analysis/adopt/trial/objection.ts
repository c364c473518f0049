import type { Place } from "../../../syntax/formats/place.ts";

/** Why a sentence that we can read gets no proposal: the repository shows that the lock would not mean what it means. */
export type Objection =
  /** The team has these files, which break the ban, so it has exceptions that the sentence does not give. */
  | { readonly kind: "broken-today"; readonly files: readonly string[] }
  /** These files lie among generated ones, but seem to be written by hand. */
  | { readonly kind: "hand-written"; readonly files: readonly string[] }
  /** Another line of the instructions asks for what the lock would stop, or allows it. */
  | { readonly kind: "contradicted"; readonly at: Place }
  /** The repository has nothing that the lock would guard, so the sentence means something that the lock misses. */
  | { readonly kind: "nothing-to-guard" };
