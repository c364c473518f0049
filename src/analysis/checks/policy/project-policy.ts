import { readText } from "../../../host/host.ts";
import { memoize } from "../../../host/lazy.ts";
import { dirname, relative } from "../../../host/paths.ts";
import { loadPolicy, readPolicy } from "../../../knowledge/policy/load.ts";
import type { LoadedPolicy, Policy, Rule } from "../../../knowledge/policy/policy.ts";
import { subfolderPolicyFiles } from "../../../knowledge/policy/reached.ts";
import { lineFinder, type Place } from "../../../syntax/formats/place.ts";
import { isSampleFolder } from "../instruction-files.ts";
import type { Project } from "../project.ts";

export const policyOf: (project: Project) => LoadedPolicy | undefined = memoize((project: Project) =>
  loadPolicy(project.host, project.folder),
);

/** The project's policy, and those of its subfolders, which the same guard enforces. */
export const policiesOf = memoize((project: Project): LoadedPolicy[] => [
  ...[policyOf(project) ?? []].flat(),
  ...subfolderPolicyFiles(project.host, project.folder)
    .filter((file) => !isSampleFolder(relative(project.root, dirname(file))))
    .map((file) => readPolicy(project.host, file)),
]);

export const soundPolicies = (project: Project): Policy[] => policiesOf(project).flatMap(({ policy }) => policy ?? []);

/** Each rule of each policy that loads. */
export const rulesOf = (project: Project): { readonly policy: Policy; readonly rule: Rule }[] =>
  soundPolicies(project).flatMap((policy) => policy.rules.map((rule) => ({ policy, rule })));

/** The line of `rule` that holds the string `value`, or else its first. */
export function placeIn({ host }: Project, { at }: Rule, value: string): Place {
  const text = readText(host, at.file) ?? "";
  const start = text.split("\n", at.line - 1).join("\n").length;
  const found = [JSON.stringify(value), `'${value}'`].map((one) => text.indexOf(one, start)).filter((one) => one >= 0);
  return found.length > 0 ? { file: at.file, line: lineFinder(text)(Math.min(...found)) } : at;
}
