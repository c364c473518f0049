import type { Cause } from "../../knowledge/agents/cause.ts";
import type { Place } from "../../syntax/formats/place.ts";
import { describeCause, nameCause } from "../decide/wording.ts";

/**
 * `refused` and `asked`: a lock stops the call. `prompted`: a person is asked, but no lock of the team's is the cause.
 * `runs`: it happens unasked.
 */
export type Outcome = "refused" | "asked" | "prompted" | "runs" | "unknown";

/** The client's causes, those of git's hooks, and the reasons why an outcome is unknown. */
type EndingCause =
  | Cause
  | { readonly kind: "git-hook" | "git-hook-not-run" | "git-hook-conditional"; readonly name: string }
  | { readonly kind: "default-sandbox" }
  | { readonly kind: "hook-not-run" }
  | { readonly kind: "agent-not-recorded"; readonly title: string }
  | { readonly kind: "uncertain"; readonly cause: Cause };

/** How a call ends, once the client, its sandbox and git's hooks have all seen it. */
export interface Ending {
  readonly outcome: Outcome;
  readonly cause: EndingCause;
  readonly at?: Place;
}

/** What decided, in a few words. For an unknown outcome, a sentence that says why. */
export function describeEnding({ cause }: Ending): string {
  switch (cause.kind) {
    case "git-hook":
      return `the ${cause.name} hook`;
    case "git-hook-not-run":
      return `The team's ${cause.name} hook was not run.`;
    case "git-hook-conditional":
      return `The ${cause.name} hook runs only some of the time.`;
    case "default-sandbox":
      return "the default sandbox";
    case "hook-not-run":
      return "A hook that sees the call was not run.";
    case "agent-not-recorded":
      return `${cause.title} is known only from its documentation.`;
    case "uncertain":
      return `The decision is not certain (${nameCause(cause.cause)}).`;
    case "sandbox-stops":
      return `${describeCause(cause)} That is from documentation.`;
    case "note":
      return describeCause(cause);
    default:
      return nameCause(cause);
  }
}
