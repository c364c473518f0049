// Why a call is allowed, asked about or refused. Code branches on these; `analysis/decide/wording.ts` words them.

import type { BindingPolicy } from "../policy/binding.ts";
import type { PolicyError } from "../policy/policy.ts";
import type { Match } from "../policy/verdict.ts";
import type { Answer, HookReading } from "./decision.ts";
import type { GuardFault } from "./guard-registration.ts";
import type { Message } from "./shared/message.ts";

/** An entry of an `allow`, `ask` or `deny` list, such as `Bash(git push *)`. */
export interface ListedRule {
  readonly list: Answer;
  readonly text: string;
  readonly tool: string;
  /** Absent in a rule about the whole tool. */
  readonly pattern?: string;
}

/**
 * Behaviour that is particular to one client, sorted into kinds that all clients share:
 * - `setting`: a line of the configuration, other than a `ListedRule`.
 * - `built-in`: the client allows or refuses such calls by itself.
 * - `not-allowed`: it asks only because nothing allows the call. One "always allow" ends that.
 * - `always-asks`: it asks whatever allows the call. `dangerous`: it does so even where permissions are bypassed.
 * - `not-offered`: the model does not get this tool.
 * - `note`: background for the reader, which decides nothing.
 */
export interface ClientCause {
  readonly kind:
    | "setting"
    | "mode"
    | "built-in"
    | "not-allowed"
    | "always-asks"
    | "dangerous"
    | "classifier"
    | "not-offered"
    | "note";
  /** The mode's name, or the setting's value as written. */
  readonly value?: string;
  readonly message: Message;
}

/** What became of a hook whose matcher takes the call. */
export type HookState =
  | { readonly state: "off"; readonly why: Message }
  | { readonly state: "skipped"; readonly condition: string }
  | { readonly state: "background" }
  | { readonly state: "not-run" }
  | { readonly state: "ran"; readonly status: number | null; readonly reading: HookReading };

export type HookCause = HookState & {
  readonly kind: "hook";
  readonly id: string;
  readonly command: string;
  /** Given by a client in which several events can answer one call. */
  readonly event?: string;
};

export type Cause =
  | ClientCause
  | HookCause
  /** `subject` is the part of the call that the rule matches. */
  | { readonly kind: "rule"; readonly rule: ListedRule; readonly subject: string | Message }
  | { readonly kind: "sandbox-stops"; readonly access: "read" | "write"; readonly path: string }
  | { readonly kind: "policy-rule"; readonly match: Match; readonly watching?: boolean }
  | { readonly kind: "no-policy-rule" }
  | { readonly kind: "no-policy" }
  /** The guard in HOME leaves a policy alone after `cerrojo uninstall`. */
  | { readonly kind: "uninstalled" }
  | { readonly kind: "last-good-policy"; readonly because: NonNullable<BindingPolicy["standsIn"]> }
  | { readonly kind: "broken-policy"; readonly error?: PolicyError }
  | { readonly kind: "broken-guard"; readonly fault: GuardFault }
  /** `agent` is given where a plain `sync` would leave that agent out. */
  | { readonly kind: "guard-absent"; readonly agent?: string };

export const ruleIn = ({ cause }: { readonly cause: Cause }): ListedRule | undefined =>
  cause.kind === "rule" ? cause.rule : undefined;
