import { getDescription } from "valibot";

const code = (name) => `\`${name}\``;

function row({ schema, manual }) {
  const { effect, ...fields } = schema.entries;
  return `| ${effect.options.map(code).join(", ")} | ${Object.keys(fields).map(code).join(", ")} | ${manual.summary} |`;
}

function section({ schema, manual }) {
  const { effect, ...fields } = schema.entries;
  const list = Object.entries(fields).map(
    ([name, field]) => `- ${code(name)}: ${getDescription(field.wrapped ?? field)}`,
  );
  const parts = [list.join("\n"), ...(manual.notes ?? [])].filter(Boolean);
  return parts.length === 0 ? [] : [`## ${effect.options.map(code).join(", ")}`, ...parts];
}

export const effectsPage = (effects) =>
  `${[
    "# Effects that a rule can name",
    "<!-- Made by `node scripts/generate.mjs` from src/knowledge/policy/effects/. -->",
    "Each entry of `deny` or `ask` in [the policy](policy.md) names an effect. A field that is left out matches everything.",
    ["| `effect` | fields | the call would |", "| --- | --- | --- |", ...effects.map(row)].join("\n"),
    ...effects.flatMap((effect) => section(effect)),
  ].join("\n\n")}\n`;
