import { useEffect, useState } from "preact/hooks";
import type { KeptDraft } from "../model/questions.ts";
import type { Checked, Snapshot } from "../snapshot/snapshot.ts";

const dataIn = (id: string): string | undefined => document.getElementById(id)?.textContent ?? undefined;

export const embeddedSnapshot = (): Snapshot => JSON.parse(dataIn("snapshot") ?? "");

/** What the server kept of an earlier visit, perhaps on another port. */
export const embeddedDraft = (): KeptDraft | null => JSON.parse(dataIn("draft") ?? "null");

/** A server stands behind the page, and answers its questions. */
export const isServed = (): boolean => dataIn("served") === "true";

/** The findings end the document, so they are undefined until it has all arrived, and null if it came without them. */
export function useChecked(): Checked | null | undefined {
  const [checked, setChecked] = useState<Checked | null | undefined>(undefined);
  useEffect(() => {
    const read = (): void => setChecked(JSON.parse(dataIn("checked") ?? "null"));
    if (document.readyState === "loading") addEventListener("DOMContentLoaded", read);
    else read();
  }, []);
  return checked;
}
