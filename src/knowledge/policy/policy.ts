import type { Tool } from "../../effects/systems/tool.ts";
import type { Place } from "../../syntax/formats/place.ts";
import type { PatternOf } from "./effect-module.ts";
import type * as effects from "./effects/all.ts";
import type { Requirement } from "./requirement.ts";

type Effects = typeof effects;

/** One item of a rule's `deny` or `ask`. All of its fields must match. */
export type EffectPattern = { [Name in keyof Effects]: PatternOf<Effects[Name]["schema"]> }[keyof Effects];

export type Moment = "edit" | "stop" | "commit" | "push" | "ci";

/** A command, or an edit of one file. */
export type Example = string | { readonly path: string; readonly add?: string; readonly remove?: string };

export interface Rule {
  readonly id: string;
  /** For a pack's rule, the `use` that names the pack. For an extended policy's, its line in the pin. */
  readonly at: Place;
  /** Where a rule comes from that the policy's own file does not hold: `pack git`, `npm:@acme/agent-policy`. */
  readonly origin?: string;
  readonly say: string;
  /** The instruction file that holds the rule's sentence, from the policy's folder. */
  readonly from?: string;
  /** That sentence, where `say` differs from it. */
  readonly quote?: string;
  readonly because?: string;
  readonly instead?: string;
  /** The note or decision record that holds the long reason: its path from the policy's folder. */
  readonly note?: string;
  readonly deny: readonly EffectPattern[];
  readonly ask: readonly EffectPattern[];
  readonly require: readonly Requirement[];
  readonly stops: readonly Example[];
  readonly passes: readonly Example[];
  readonly unlessVia: readonly string[];
  readonly people: boolean;
  readonly scope: readonly string[];
  readonly check?: string;
  readonly when: readonly Moment[];
  readonly failsOn?: string;
}

export interface IgnoredFinding {
  readonly code: string;
  readonly paths?: readonly string[];
  readonly because?: string;
}

export type Level = "personal" | "organisation";

interface SwitchedOff {
  readonly rule: string;
  readonly because: string;
  /** It is off only for these scripts. */
  readonly via?: readonly string[];
  /** No pack or parent has such a rule. */
  readonly isIdle: boolean;
  at(): Place;
}

interface Inheritance {
  readonly packs: readonly string[];
  /** What it extends, directly or through another policy. */
  readonly parents: readonly { readonly source: string; readonly pinned?: string }[];
  /** Its own `off`. */
  readonly off: readonly SwitchedOff[];
  /** The branches that the `git` pack keeps agents from pushing to, where a policy names them. */
  readonly protectedBranches?: readonly string[];
}

export interface Policy {
  readonly file: string;
  /** Paths in rules start here: the folder that holds the file or, with a `level`, the project that is judged. */
  readonly root: string;
  /** Set on a policy that holds in every project. */
  readonly level?: Level;
  /** Absent where it uses no pack, extends nothing and switches nothing off. */
  readonly inherits?: Inheritance;
  readonly agents: readonly string[];
  readonly mode: "enforce" | "watch";
  readonly unknown: "pass" | "ask";
  /** The team's own programs, as its `[[program]]` tables describe them. */
  readonly programs?: readonly Tool[];
  readonly rules: readonly Rule[];
  readonly check: { readonly ignore: readonly IgnoredFinding[] };
  /** `stores`: checkouts that hold shared notes, from the policy's folder or from `~/`. */
  readonly notes: { readonly stores: readonly string[] };
}

export interface PolicyError {
  readonly at: Place;
  readonly message: string;
  /** The file is sound, but it cannot be put together with its packs or with what it extends. */
  readonly isInComposition?: boolean;
}

export type LoadedPolicy =
  | { readonly policy: Policy; readonly errors?: undefined }
  | { readonly policy?: undefined; readonly errors: readonly PolicyError[] };

export const POLICY_FILE = "cerrojo.toml";
/** Beside a policy: the text of each policy that it extends. */
export const PIN_FILE = "cerrojo.lock";

/** In `unless-via`: each script that is as in `HEAD`. */
export const ANY_SCRIPT = "*";

export const patternsOf = ({ deny = [], ask = [] }: Partial<Rule>): EffectPattern[] => [...deny, ...ask];

/** The guard judges calls by the rule: it is more than a sentence and a `check`. */
export const isGuarded = (rule: Rule): boolean => rule.deny.length + rule.ask.length + rule.require.length > 0;

export const isMessagePattern = (pattern: EffectPattern): boolean =>
  pattern.effect === "commit" && (pattern.message ?? pattern["message-not"]) !== undefined;

export const isContentPattern = ({ effect }: EffectPattern): boolean =>
  ["add", "remove", "import", "dependency", "weaken-tests", "silence-checker"].includes(effect);
