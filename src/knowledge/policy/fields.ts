import * as v from "valibot";
import { MAX_PATTERN_LENGTH } from "../../syntax/formats/gitignore.ts";

export const text = v.pipe(v.string(), v.nonEmpty("is empty."));
/** In a pattern, an empty list would match nothing, and the rule would only look enforced. */
export const some = <T extends v.GenericSchema>(item: T) =>
  v.pipe(v.array(item), v.nonEmpty("is an empty list, which matches nothing. Leave it out to match everything."));
export const field = <T extends v.GenericSchema>(schema: T, description: string) =>
  v.optional(v.pipe(schema, v.description(description)));
export const flag = (description: string) => field(v.boolean(), description);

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

export const pathFields = {
  paths: field(some(path), "Gitignore patterns from the policy's folder, or from ~/. Default: every file."),
  except: field(v.array(path), "Patterns carved out of `paths`."),
};
export const branchNames = field(some(text), "Branch names, in which * stands for any text. Default: every branch.");
