import { trackedFiles } from "../../../host/git-facts.ts";
import { type Host, readText } from "../../../host/host.ts";
import { join } from "../../../host/paths.ts";
import { POLICY_FILE } from "../../../knowledge/policy/policy.ts";
import type { Notice } from "../plan.ts";

const DEPLOYMENT_FILE =
  /^(package\.json|Makefile|justfile|Taskfile\.yml|(fly|wrangler|samconfig)[\w.]*\.toml|\.firebaserc|(scripts|bin|\.github\/workflows)\/[^/]+\.(sh|ya?ml))$/;
const NAMES_PRODUCTION =
  /(--(kube-)?context|--profile|--project|--stage|--stack|--app|--namespace|workspace select|environment:|\[env\.|^app =)[ ="']*([\w.-]*[-_.])?prod(uction)?\b|\b(vercel|netlify)\b.* --prod\b/m;
const PRODUCTION_FILE =
  /(^|\/)(overlays|envs?|environments|clusters)\/prod(uction)?\/|\b(values|Pulumi|fly)[-.]prod(uction)?\.|\bprod(uction)?\.tfvars$/;
const MAX_FILES_READ = 100;

/** The first file of the project that names a target that looks like production. */
function namingProduction(host: Host, root: string): string | undefined {
  const repository = host.repository(root);
  const files = [...((repository?.root === root && trackedFiles(repository)) || [])];
  const settings = files.filter((file) => DEPLOYMENT_FILE.test(file)).slice(0, MAX_FILES_READ);
  return (
    settings.find((file) => NAMES_PRODUCTION.test(readText(host, join(root, file)) ?? "")) ??
    files.find((file) => PRODUCTION_FILE.test(file))
  );
}

/** The pattern matches `prod` only as a whole word, and so not `products`. */
const DENY = `deny = [{ effect = "operate", on = ["database", "cluster", "cloud"], does = ["change", "destroy"], targets = ["{,*-,*_,*.}prod{,uction}{,-*,_*,.*}"] }]`;

/** The rule is offered, never assumed: it also asks wherever the guard cannot tell where a change lands. */
export function productionOffer(host: Host, root: string): Notice[] {
  const file = namingProduction(host, root);
  if (file === undefined) return [];
  const text = `${file} names a target that looks like production. To keep agents from changing it, add a rule to ${POLICY_FILE} with \`${DENY}\`.`;
  return [{ level: "step", text }];
}
