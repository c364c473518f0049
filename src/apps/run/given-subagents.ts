import * as v from "valibot";
import { parseJson } from "../../syntax/formats/json.ts";
import { checkedDocument } from "./document.ts";

const schema = v.record(
  v.pipe(
    v.string(),
    v.check((name) => /^[^-:][^:]*$/.test(name), "is no name for a subagent: it holds a colon or starts with a dash"),
  ),
  v.looseObject({ description: v.pipe(v.string(), v.nonEmpty("is empty")), prompt: v.string() }),
);

/** The value of `--agents`, as the files that would define the same subagents. JSON is YAML too. */
export const givenSubagents = (json: string): string[] =>
  Object.entries(checkedDocument(schema, "--agents", parseJson(json))).map(([name, { prompt, ...fields }]) => {
    // Three dashes inside a value would end the frontmatter.
    const lines = Object.entries({ ...fields, name }).map(
      ([key, value]) => `${JSON.stringify(key)}: ${JSON.stringify(value)}`,
    );
    return `---\n${lines.join("\n").replaceAll("---", "\\u002d\\u002d\\u002d")}\n---\n${prompt}`;
  });
