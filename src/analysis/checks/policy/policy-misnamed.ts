import { join } from "../../../host/paths.ts";
import { POLICY_FILE } from "../../../knowledge/policy/policy.ts";
import { startOf } from "../../../syntax/formats/place.ts";
import { defineCheck } from "../check.ts";

const NEAR_MISS = /^\.?cerr?ojo\.(toml|tml)(\.txt)?$/i;

export const policyMisnamed = defineCheck({
  code: "policy-misnamed",
  severity: "error",
  what: "A file is named almost like cerrojo.toml, and there is no cerrojo.toml.",
  why: "The guard finds no policy, and so stops nothing. Another letter case works only on some disks.",
  fix: "Rename the file to cerrojo.toml.",
  find({ host, root }) {
    const names = host.list(root).map(({ name }) => name);
    const name = names.includes(POLICY_FILE) ? undefined : names.find((one) => NEAR_MISS.test(one));
    if (name === undefined) return [];
    const file = join(root, name);
    const message = `The guard looks for ${POLICY_FILE}, so the rules in ${name} stop nothing.`;
    const repairs = [{ file, moveTo: join(root, POLICY_FILE) }];
    return [{ at: startOf(file), message, fix: `rename it to ${POLICY_FILE}.`, repairs }];
  },
  fires: { "a leading dot": { ".cerrojo.toml": "version = 1\n" }, "a capital": { "Cerrojo.toml": "version = 1\n" } },
  quiet: { "beside the policy": { ".cerrojo.toml": "version = 1\n", "cerrojo.toml": "version = 1\n" } },
});
