import { placeOfRule } from "../../knowledge/policy/levels.ts";
import type { Policy } from "../../knowledge/policy/policy.ts";
import { ruleToToml } from "../../knowledge/policy/to-toml.ts";
import { plural } from "../../syntax/formats/wording.ts";
import { colour, printable, printableLine } from "./terminal.ts";

const REACH = {
  personal: "in every project of yours",
  organisation: "in every project on this machine",
};

const comment = (text: string): string => colour.dim(`# ${printableLine(text)}`);

/** Every rule in force, as TOML, with where it comes from. `show` shortens a path. */
export function effectivePolicyText(policies: readonly Policy[], show: (path: string) => string): string {
  const parts = policies.flatMap((policy) => {
    const { file, root, level, mode, rules, inherits } = policy;
    const reach = level ? REACH[level] : show(root) === "." ? "in this folder" : `below ${show(root)}`;
    const head = [
      `${show(file)}: ${plural(rules.length, "rule")}, ${mode === "watch" ? "only watched" : "enforced"} ${reach}.`,
      ...(inherits?.parents ?? []).map(({ source, pinned }) => `Extends ${source}${pinned ? `, at ${pinned}` : ""}.`),
      ...(inherits?.off ?? []).flatMap(({ rule, because, via, isIdle }) =>
        isIdle ? [] : `${rule} is off${via ? ` for ${via.join(", ")}` : ""}: ${because}`,
      ),
    ];
    return [
      head.map((line) => colour.bold(`## ${printableLine(line)}`)).join("\n"),
      ...rules.map((rule) => `${comment(placeOfRule(rule, policy, show))}\n${printable(ruleToToml(rule)).trimEnd()}`),
    ];
  });
  return parts.join("\n\n");
}
