import { yamlString } from "../../../syntax/formats/yaml.ts";
import type { Locks } from "../locks.ts";

export const aiderLocks: Locks = {
  include: (file) => ({ kind: "yaml-item", file: ".aider.conf.yml", key: "read", text: `- ${yamlString(file)}` }),
  limit: "It has no hooks or permissions, and commits past git's hooks: only the instructions and CI hold for it.",
  skipsGitHooks: true,
};
