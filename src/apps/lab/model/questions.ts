// What a served page asks the server, which has the disk. An export asks nothing.

import type { Review } from "../../../analysis/review/result.ts";
import type { Advice } from "../../report/review/advice.ts";
import type { ShownAnswer } from "./answer.ts";
import type { Locks } from "./setup.ts";
import type { TypedCall } from "./typed-call.ts";

export interface CallQuestion {
  readonly agent: string;
  readonly mode?: string;
  readonly locks: Locks;
  readonly drills: readonly string[];
  readonly hooksPass: boolean;
  /** Empty where the answer does not depend on the draft. */
  readonly draft: string;
  readonly call: TypedCall;
}

export interface ShownReview {
  readonly review: Review;
  readonly advice: readonly Advice[];
}

export interface KeptDraft {
  /** Undefined until the draft is edited. */
  readonly edited?: string;
  /** The text that the edits began from. */
  readonly base?: string;
  /** In milliseconds. Of the browser's draft and the server's, the later one counts. */
  readonly editedAt: number;
}

export interface Questions {
  /** Stores the draft for the next start. */
  keep(draft: KeptDraft): void;
  /** Null where there is no call to judge. */
  call(question: CallQuestion): ShownAnswer | null;
  /** The draft with the values that the page has only as masks. It goes into a file, and is never shown. */
  policy(question: { readonly draft: string }): string;
  review(question: { readonly days?: number; readonly draft?: string }): ShownReview;
}
