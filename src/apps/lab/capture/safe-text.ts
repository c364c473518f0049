import { isDotenv } from "../../../effects/disk.ts";
import { type Host, readText } from "../../../host/host.ts";
import { agents } from "../../../knowledge/agents/all.ts";
import { policiesAround } from "../../../knowledge/policy/binding.ts";
import { pathSet } from "../../../knowledge/policy/path-set.ts";
import { patternsOf } from "../../../knowledge/policy/policy.ts";
import { ruleFoldersOf } from "../../../knowledge/policy/rule-folders.ts";
import type { Masker } from "../../../syntax/formats/secrets.ts";

const SECRET_FILE =
  /\.(key|pem|p12|pfx|jks|keystore|tfvars|tfstate|envrc)$|\/\.(npmrc|netrc|pgpass|pypirc|git-credentials|ssh\/.*|aws\/.*)$|\/id_[a-z\d]+$|[/._-](secrets?|credentials?|creds|auth)(\.(json|ya?ml|toml|txt|ini))?$/i;

/** The files that the team forbids an agent to read, in its policy or its permission rules. */
function forbiddenFiles(host: Host, cwd: string): (path: string) => boolean {
  const policies = policiesAround(host, cwd).flatMap(({ policy }) => policy ?? []);
  const intended = agents.flatMap(({ locks }) => locks.intendedRules?.({ host, cwd }) ?? []);
  const written = [
    ...policies.map(({ rules, root }) => ({ rules, from: root })),
    { rules: intended, from: cwd },
  ].flatMap(({ rules, from }) =>
    rules
      .flatMap(patternsOf)
      .flatMap((pattern) =>
        pattern.effect === "read" && pattern.paths ? pathSet(pattern.paths, ruleFoldersOf(host, from)) : [],
      ),
  );
  return (path) => written.some((paths) => paths.has(path));
}

/** Gives the text of a file as it may leave the machine: nothing of a secret file, and secrets masked in the rest. */
export function safeReader(host: Host, cwd: string, masker: Masker): (path: string) => string | undefined {
  const isForbidden = forbiddenFiles(host, cwd);
  const isSecret = (path: string): boolean =>
    (isDotenv(path) && !/\.(sh|md)$/.test(path)) || SECRET_FILE.test(path) || isForbidden(path);
  return (path) => {
    const real = host.realPath(path);
    const text = real === undefined || isSecret(path) || isSecret(real) ? undefined : readText(host, real);
    return text === undefined || text.includes("\0") ? undefined : masker.file(text, path);
  };
}
