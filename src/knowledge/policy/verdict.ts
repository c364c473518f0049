import type { Effect } from "../../effects/effect.ts";
import type { Host } from "../../host/host.ts";
import type { SecretFinder } from "../../syntax/formats/secrets.ts";
import type { Rule } from "./policy.ts";
import type { RuleFolders } from "./rule-folders.ts";

export interface JudgeContext {
  readonly host: Host;
  /** The call's folder. Messages show paths from here. */
  readonly cwd: string;
  /** Called only for a commit under a rule with `secrets`, so it can load the scanner then. */
  readonly findSecrets: SecretFinder;
  /** Hides secrets in the parts of the call that a refusal quotes. */
  readonly mask?: (text: string) => string;
  /** The ids of the rules to which a person has made an exception. */
  readonly excepted?: ReadonlySet<string>;
  /** False where an ask may not reach a person: it becomes a deny. */
  readonly canAsk?: boolean;
  /** Replaces `ruleFoldersOf`, for a caller that judges many calls on files that stay as they are. */
  readonly ruleFoldersAt?: (root: string) => RuleFolders;
  /** Whether all that is uncommitted in a file came from the conversation that makes the call. */
  isOwnWork?(path: string): boolean;
}

/** How an effect matches a pattern. */
export interface Hit {
  /** Follows "would": `read .env`. It never holds a secret. */
  readonly what: string;
  /** Why we can't tell whether the rule applies. With a doubt, a deny is only an ask. */
  readonly doubt?: string;
}

export interface Match extends Hit {
  /** One of the policy's, or one of the guard's own, whose ids start with `cerrojo/`. */
  readonly rule: Rule;
  readonly answer: "ask" | "deny";
  readonly effect: Effect;
  /** Why it does not count. */
  readonly excused?: "exception" | "unless-via";
}

export interface Refusal {
  readonly answer: "ask" | "deny";
  /** For the agent: the rule, the chain, the reason and what to do instead. */
  readonly reason: string;
  readonly match: Match;
  /** A deny that would be an ask, if the agent could ask. */
  readonly wouldAsk?: boolean;
}

export interface Verdict {
  readonly effects: readonly Effect[];
  /** At most one for each rule that counts, and one that is excused. The strictest comes first. */
  readonly matches: readonly Match[];
  /** Absent when the call passes, and always in watch mode. */
  readonly refusal?: Refusal;
  /** What watch mode would have answered. */
  readonly watched?: Refusal;
}
