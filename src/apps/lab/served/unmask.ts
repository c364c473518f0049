import { UserError } from "../../../host/user-error.ts";
import { MASK } from "../../../syntax/formats/secret-hint.ts";
import { UNTICKED_LINE } from "../model/toggle-rule.ts";

const ID_LINE = /^id\s*=/;

/** An unticked rule's lines are comments, and its secrets are to be put back too. */
const coreOf = (line: string): string => line.replace(UNTICKED_LINE, "").trim();

const withRuleIds = (lines: readonly string[]): { core: string; id: string }[] => {
  let id = "";
  return lines.map((line) => {
    if (ID_LINE.test(coreOf(line))) id = coreOf(line);
    return { core: coreOf(line), id };
  });
};

/** Each run of characters without a space or a quote. A secret is known again by the word that holds it. */
const WORD = /[^\s"'`]+/g;

/**
 * `draft` with the values of `saved` in place of the masks that it took over from `masked`, whose lines are those of
 * `saved`. Throws where a mask could stand for more than one value, or for none.
 */
export function unmasked(draft: string, saved: string, masked: string): string {
  if (saved === masked) return draft;
  if (draft === masked) return saved;
  const real = saved.split("\n").map(coreOf);
  const known = withRuleIds(masked.split("\n")).flatMap((line, index) =>
    line.core.includes(MASK) ? { ...line, real: real[index] ?? "" } : [],
  );
  const words = known.flatMap(({ core, real, id }) => {
    const [hidden, shown] = [core.match(WORD) ?? [], real.match(WORD) ?? []];
    return hidden.length === shown.length ? hidden.map((word, at) => ({ core: word, real: shown[at] ?? "", id })) : [];
  });
  function realOf(among: typeof known, core: string, id: string): string | undefined {
    const same = among.filter((one) => one.core === core);
    const inRule = same.filter((one) => one.id === id);
    const values = new Set((inRule.length > 0 ? inRule : same).map((one) => one.real));
    return values.size === 1 ? [...values][0] : undefined;
  }
  const lines = draft.split("\n");
  return withRuleIds(lines)
    .map(({ core, id }, index) => {
      const line = lines[index] ?? "";
      if (!core.includes(MASK)) return line;
      const whole = realOf(known, core, id);
      if (whole !== undefined) return line.replace(core, () => whole);
      return line.replace(WORD, (word) => {
        const value = word.includes(MASK) ? realOf(words, word, id) : word;
        if (value !== undefined) return value;
        throw new UserError(
          `Line ${index + 1} has \`${MASK}\`, and it is not clear for which value. Type the value there.`,
        );
      });
    })
    .join("\n");
}
