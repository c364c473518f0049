import { type InferOutput, safeParse } from "valibot";
import { lazy } from "../../host/lazy.ts";
import type { KeyPath, Place } from "../../syntax/formats/place.ts";
import { parseToml } from "../../syntax/formats/toml.ts";
import { placedBy } from "./draft.ts";
import { parsedOnce } from "./parse-cache.ts";
import type { PolicyError, Rule } from "./policy.ts";
import { quotesFiles } from "./rule-checks.ts";
import { policySchema } from "./schema.ts";
import { describeIssue } from "./schema-errors.ts";

type Written = InferOutput<typeof policySchema>;
type WrittenRule = NonNullable<Written["rule"]>[number];

/** One policy's text, before the packs that it uses and the policies that it extends are added. */
export interface Layer {
  readonly written: Written;
  readonly rules: readonly Rule[];
  at(path: KeyPath): Place;
}

type LoadedLayer =
  | { readonly layer: Layer; readonly errors?: undefined }
  | { readonly layer?: undefined; readonly errors: readonly PolicyError[] };

const MAX_POLICY_LENGTH = 1024 * 1024;

/** Each field is named, since copying objects with a spread is what would make 200 rules slow to load. */
function toRule(rule: WrittenRule, place: () => Place, origin?: string): Rule {
  const made: Record<Exclude<keyof Rule, "at">, unknown> & Omit<Rule, "at"> = {
    id: rule.id,
    origin,
    say: rule.say,
    because: rule.because,
    instead: rule.instead,
    note: rule.note,
    // A parent's instruction files are not this project's.
    from: origin ? undefined : rule.from,
    quote: origin ? undefined : rule.quote,
    deny: rule.deny ?? [],
    ask: rule.ask ?? [],
    require: rule.require ?? [],
    stops: rule.stops ?? [],
    passes: rule.passes ?? [],
    unlessVia: rule["unless-via"] ?? [],
    people: rule.people ?? false,
    scope: rule.scope ?? [],
    check: rule.check,
    when: rule.when ?? (rule.check ? ["stop", "ci"] : []),
    failsOn: rule["fails-on"],
  };
  return placedBy(made, place);
}

/** U+FFFD beside a letter shows a Latin-1 file read as UTF-8. On its own, it may be what a rule looks for. */
const LOST_LETTER = /[A-Za-z]\uFFFD|\uFFFD[A-Za-z]/;

/** A pattern with such a letter would match nothing, and the rule would only look enforced. */
const undecodedPatterns = (rules: readonly WrittenRule[], at: (path: KeyPath) => Place): PolicyError[] =>
  rules.flatMap((rule, index) =>
    (["deny", "ask", "require"] as const)
      .filter((key) => LOST_LETTER.test(JSON.stringify(rule[key] ?? [])))
      .map((key) => ({
        at: at(["rule", index, key]),
        message: `\`${key}\` holds a letter that is not UTF-8, so it would match nothing. Save the file as UTF-8.`,
      })),
  );

function contradictions(rules: readonly WrittenRule[], at: (path: KeyPath) => Place): PolicyError[] {
  const errors: PolicyError[] = [];
  const seen = new Map<string, number>();
  rules.forEach((rule, index) => {
    const first = seen.get(rule.id);
    if (first === undefined) seen.set(rule.id, index);
    else {
      const message = `The rule on line ${at(["rule", first]).line} already has the id \`${rule.id}\`.`;
      errors.push({ at: at(["rule", index, "id"]), message });
    }
    if (rule.check && quotesFiles(rule.check)) {
      const message =
        "`{files}` is inside a quoted text, where a file's name could run as code. Make it a word of its own.";
      errors.push({ at: at(["rule", index, "check"]), message });
    }
    for (const key of ["when", "fails-on"] as const) {
      if (rule[key]?.length && !rule.check)
        errors.push({ at: at(["rule", index, key]), message: `\`${key}\` does nothing without a \`check\` command.` });
    }
  });
  return errors;
}

/** `placeOf` says where a line of `text` stands. `origin` names a policy that another extends. */
export function parseLayer(text: string, placeOf: (line: number) => Place, origin?: string): LoadedLayer {
  if (text.length > MAX_POLICY_LENGTH)
    return { errors: [{ at: placeOf(1), message: "The policy is larger than the limit of 1 MB." }] };
  const document = lazy(() => parseToml(text));
  const at = (path: KeyPath): Place => placeOf(document().lineOf(path));
  let errors: PolicyError[] = [];
  const written = parsedOnce("policy", text, () => {
    const { value, error } = document();
    const { success, output, issues } = safeParse(policySchema, value, { abortPipeEarly: true });
    if (error) errors = [{ at: placeOf(error.line), message: `This is not TOML: ${error.cause}.` }];
    else if (success) {
      const rules = output.rule ?? [];
      errors = [...contradictions(rules, at), ...(text.includes("\uFFFD") ? undecodedPatterns(rules, at) : [])];
    } else errors = issues.map(describeIssue).map(({ path, message }) => ({ at: at(path), message }));
    return success && errors.length === 0 ? output : undefined;
  });
  if (!written) return { errors: errors.sort((a, b) => a.at.line - b.at.line) };
  const rules = (written.rule ?? []).map((rule, index) => toRule(rule, () => at(["rule", index]), origin));
  return { layer: { written, rules, at } };
}
