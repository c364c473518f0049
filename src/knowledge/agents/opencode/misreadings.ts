import { isRecord } from "../../../syntax/formats/record.ts";
import type { ConfigFile, Misreading } from "../shared/config-file.ts";
import { asAnswer } from "../shared/decision.ts";
import { type Block, blocksOf, entriesOf, lastMatch, listRules, mapRules, type PermissionRule } from "./rules.ts";

const CLAUDES_TOOL = /^(?:Bash|Read|Edit|Grep|Glob|WebFetch|WebSearch|Task)$/;

/** A pattern of a deny or an ask that is written as for another client. `rules` are those of its block. */
function inPattern({ tool, pattern = "", answer, written }: PermissionRule, rules: readonly PermissionRule[]) {
  if (!written || answer === "allow") return [];
  const { path } = written;
  const isMet = (subject: string): boolean => lastMatch(rules, tool, subject)?.answer === answer;
  if (CLAUDES_TOOL.test(tool)) {
    const message = `OpenCode's tools have names in lower case, so a rule on \`${tool}\` matches no call.`;
    return { path, cause: "case", message, fix: `write \`${tool.toLowerCase()}\`.` };
  }
  const [, start, rest = ""] = (/^(?:read|edit)$/.test(tool) && /^(\.\/|\*\*\/)(.+)/.exec(pattern)) || [];
  if (!start || isMet(rest.replace(/\*+/g, "x"))) return [];
  if (start === "./") {
    const message = `OpenCode matches paths without a leading \`./\`, so \`${pattern}\` matches no file.`;
    return { path, cause: "dot", message, fix: `write \`${rest}\`.` };
  }
  const message = `In OpenCode \`**/\` needs a folder, so \`${pattern}\` does not match at the top of the project.`;
  return { path, cause: "stars", message, fix: `add the same rule for \`${rest}\`.` };
}

function inBlock(block: Block): Misreading[] {
  const rules = [...mapRules(block), ...listRules(block)];
  const claudes: Misreading = {
    path: [...block.path, "permissions"],
    cause: "permissions",
    message: "No version of OpenCode takes a map under `permissions`, so none of these rules holds.",
    fix: 'write them under `permission`, as in `"bash": { "rm *": "deny" }`.',
  };
  const unknown = entriesOf(block).filter(
    ({ value }) => !asAnswer(value) && !/^(?:0$|\{(?:env|file):)/.test(String(value)),
  );
  return [
    ...(isRecord(block.fields.permissions) ? [claudes] : []),
    ...unknown.map(({ path }) => ({
      path,
      cause: "answer",
      message: "This is not `allow`, `ask` or `deny`, so OpenCode 1 does not start, and OpenCode 2 drops the rule.",
      fix: "write one of those three.",
    })),
    ...rules.flatMap((rule) => inPattern(rule, rules)),
  ];
}

export const misreadings = (file: ConfigFile): Misreading[] => blocksOf(file).flatMap(inBlock);
