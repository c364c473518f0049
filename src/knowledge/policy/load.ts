import { type InferOutput, safeParse } from "valibot";
import type { Host } from "../../host/host.ts";
import { ancestors, dirname, join } from "../../host/paths.ts";
import { UserError } from "../../host/user-error.ts";
import type { KeyPath } from "../../syntax/formats/place.ts";
import { type Place, startOf } from "../../syntax/formats/place.ts";
import { parseToml } from "../../syntax/formats/toml.ts";
import { GUARD_FOLDER } from "./installed-files.ts";
import { type LoadedPolicy, POLICY_FILE, type Policy, type PolicyError, type Rule } from "./policy.ts";
import { policySchema } from "./schema.ts";
import { describeIssue } from "./schema-errors.ts";

type WrittenRule = NonNullable<InferOutput<typeof policySchema>["rule"]>[number];

const MAX_POLICY_LENGTH = 1024 * 1024;

function toRule({ "unless-via": unlessVia, "fails-on": failsOn, ...rule }: WrittenRule, place: () => Place): Rule {
  return {
    ...rule,
    // Finding lines takes a second pass over the text, which a call that passes never needs.
    get at() {
      return place();
    },
    deny: rule.deny ?? [],
    ask: rule.ask ?? [],
    require: rule.require ?? [],
    stops: rule.stops ?? [],
    passes: rule.passes ?? [],
    unlessVia: unlessVia ?? [],
    people: rule.people ?? false,
    scope: rule.scope ?? [],
    when: rule.when ?? (rule.check ? ["stop", "ci"] : []),
    failsOn,
  };
}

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
    for (const key of ["when", "fails-on"] as const) {
      if (rule[key]?.length && !rule.check)
        errors.push({ at: at(["rule", index, key]), message: `\`${key}\` does nothing without a \`check\` command.` });
    }
  });
  return errors;
}

/** `file` is the absolute path that the text has, or would have. */
export function parsePolicy(text: string, file: string): LoadedPolicy {
  if (text.length > MAX_POLICY_LENGTH)
    return { errors: [{ at: startOf(file), message: "The policy is larger than the limit of 1 MB." }] };
  const { value, error, lineOf } = parseToml(text);
  if (error) return { errors: [{ at: { file, line: error.line }, message: `This is not TOML: ${error.cause}.` }] };
  const at = (path: KeyPath): Place => ({ file, line: lineOf(path) });
  const { success, output, issues } = safeParse(policySchema, value, { abortPipeEarly: true });
  const errors = success
    ? contradictions(output.rule ?? [], at)
    : issues.map(describeIssue).map(({ path, message }) => ({ at: at(path), message }));
  if (!success || errors.length > 0) return { errors: errors.sort((a, b) => a.at.line - b.at.line) };
  return {
    policy: {
      file,
      root: dirname(file),
      agents: output.agents ?? [],
      mode: output.mode ?? "enforce",
      unknown: output.unknown ?? "pass",
      rules: (output.rule ?? []).map((rule, index) => toRule(rule, () => at(["rule", index]))),
      check: { ignore: output.check?.ignore ?? [] },
      notes: { stores: output.notes?.stores ?? [] },
    },
  };
}

/** Every policy file in `folder` and above it, nearest first. A link that leads nowhere is a broken policy. */
export function policyFiles(host: Host, folder: string): string[] {
  const holds = (above: string): boolean =>
    host.stat(join(above, POLICY_FILE)) !== undefined ||
    (host.stat(join(above, GUARD_FOLDER)) !== undefined && host.linkTarget(join(above, POLICY_FILE)) !== undefined);
  return ancestors(folder)
    .filter(holds)
    .map((above) => join(above, POLICY_FILE));
}

export function readPolicy(host: Host, file: string): LoadedPolicy {
  const content = host.read(file);
  if ("text" in content) return parsePolicy(content.text, file);
  const message = `The policy cannot be read (${content.problem.replaceAll("-", " ")}).`;
  return { errors: [{ at: startOf(file), message }] };
}

/** The nearest policy in `folder` or above it. Undefined where there is none. */
export function loadPolicy(host: Host, folder: string): LoadedPolicy | undefined {
  const [file] = policyFiles(host, folder);
  return file === undefined ? undefined : readPolicy(host, file);
}

export const describeErrors = (errors: readonly PolicyError[]): string =>
  errors.map(({ at, message }) => `${at.file}:${at.line}: ${message}`).join("\n");

/** For a command that cannot work without a sound policy. */
export function requirePolicy(host: Host, folder: string): Policy {
  const loaded = loadPolicy(host, folder);
  if (!loaded) throw new UserError(`There is no ${POLICY_FILE} in ${folder} or above it. \`cerrojo init\` writes one.`);
  if (loaded.errors) throw new UserError(describeErrors(loaded.errors));
  return loaded.policy;
}
