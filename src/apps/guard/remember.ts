import { type Host, isFile, type Repository, readText } from "../../host/host.ts";
import { ifPossible } from "../../host/if-possible.ts";
import { dirname, join, relative } from "../../host/paths.ts";
import type { BindingPolicy } from "../../knowledge/policy/binding.ts";
import { GUARD_LAUNCHER } from "../../knowledge/policy/installed-files.ts";
import { type LastGood, lastGoodFile, readLastGood } from "../../knowledge/policy/last-good.ts";
import { pinFileOf } from "../../knowledge/policy/pin.ts";
import { replaceFile } from "./private-files.ts";

export function updateLastGood(host: Host, repository: Repository, change: Partial<LastGood>): void {
  const state = { ...readLastGood(host, repository), ...change, uninstalled: undefined };
  ifPossible(() => replaceFile(lastGoodFile(host, repository), `${JSON.stringify(state)}\n`));
}

/** Saves a policy that loads and has locks. It writes only when the text has changed. */
export function rememberPolicy(host: Host, { file, policy, standsIn }: BindingPolicy): void {
  const repository = host.repository(dirname(file));
  if (!repository || !policy || standsIn || !isFile(host, join(dirname(file), GUARD_LAUNCHER))) return;
  const [name, text] = [relative(repository.root, file), readText(host, file)];
  const pin = policy.inherits?.parents.length ? readText(host, pinFileOf(file)) : undefined;
  const { policies, pins } = readLastGood(host, repository);
  if (text === undefined || (policies?.[name] === text && (!pin || pins?.[name] === pin))) return;
  updateLastGood(host, repository, {
    policies: { ...policies, [name]: text },
    pins: pin ? { ...pins, [name]: pin } : pins,
  });
}
