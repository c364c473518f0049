import * as v from "valibot";
import { expressionProblem } from "../../syntax/formats/expression.ts";
import { MAX_PATTERN_LENGTH } from "../../syntax/formats/gitignore.ts";
import { expandBraces } from "../../syntax/shell/braces.ts";

export const text = v.pipe(v.string(), v.nonEmpty("is empty."));
/** In a pattern, an empty list would match nothing, and the rule would only look enforced. */
export const some = <T extends v.GenericSchema>(item: T) =>
  v.pipe(v.array(item), v.nonEmpty("is an empty list, which matches nothing. Leave it out to match everything."));
export const field = <T extends v.GenericSchema>(schema: T, description: string) =>
  v.optional(v.pipe(schema, v.description(description)));
export const flag = (description: string) => field(v.boolean(), description);

/** A regular expression. Use `search` to run it. */
export const expression = v.pipe(
  text,
  v.check(
    (written) => expressionProblem(written) === undefined,
    ({ input }) => expressionProblem(input) ?? "",
  ),
);

const anyPath = v.pipe(
  text,
  v.maxLength(MAX_PATTERN_LENGTH, `is longer than ${MAX_PATTERN_LENGTH} characters, and would match nothing.`),
);
export const patterns = v.array(anyPath);
const path = v.pipe(
  anyPath,
  v.regex(
    /^(?!!?\.\.(\/|$)|\$\{?HOME\b)/,
    "can never match: a path starts at the policy's folder, or at ~/ for the home folder.",
  ),
);

export const withoutBraces = (item: string): string[] => (item.includes("{") && expandBraces(item, "*")) || [item];

/** A list of patterns. `{a,b}` becomes two items, and `tidy` rewrites each into the one form that matchers know. */
export const listField = (
  list: v.GenericSchema<string[]>,
  description: string,
  tidy: (item: string) => string = (item) => item,
) =>
  v.optional(
    v.pipe(
      list,
      v.description(description),
      v.transform((items) => items.flatMap(withoutBraces).map(tidy)),
    ),
  );

/** Ways to write a path that gitignore syntax would take for a comment, an escape or a name that no file has. */
const tidyPath = (path: string): string =>
  (/\\[\w.]|\w\\\*\*/.test(path) && !path.includes("/") ? path.replace(/\\(?!\.\w+$)/g, "/") : path)
    .trimStart()
    .replace(/\/(\.?\/)+/g, "/")
    .replace(/^#/, "\\#")
    .replace(/^~\/?$/, "~/**")
    .replace(/^\.\/?$/, "/**");

export const pathList = (description: string) => listField(some(path), description, tidyPath);

export const pathFields = {
  paths: pathList("Gitignore patterns from the policy's folder, or from ~/. Default: every file."),
  except: listField(v.array(path), "Patterns to exclude from `paths`.", tidyPath),
};

export const branchNames = listField(
  some(text),
  "Branch names, in which * stands for any text. Default: every branch.",
  (name) => name.trim().replace(/^refs\/heads\//, ""),
);
