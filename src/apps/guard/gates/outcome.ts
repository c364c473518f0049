import type { Policy } from "../../../knowledge/policy/policy.ts";
import { print, printable } from "../../report/terminal.ts";
import { lazyScanner } from "../scanner.ts";

export const say = (text: string): void => print(printable(lazyScanner.maskSecrets(text)));

/** Says why `subject` is refused, and gives the exit status. In watch mode nothing is refused. */
export function conclude({ mode }: Policy, subject: string, reasons: readonly string[]): number {
  if (reasons.length === 0) return 0;
  const head =
    mode === "watch"
      ? `cerrojo only watches here. It would refuse this ${subject}.`
      : `cerrojo refused this ${subject}.`;
  say([head, ...reasons].join("\n\n"));
  return mode === "watch" ? 0 : 1;
}
