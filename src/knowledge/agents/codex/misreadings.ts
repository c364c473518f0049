import { nearestName } from "../../../syntax/formats/nearest.ts";
import type { ConfigFile, Misreading } from "../shared/config-file.ts";
import { serversWithNoStart } from "../shared/server-tables.ts";
import { words } from "../shared/words.ts";

/** Settings that projects rely on, each with the names that people take from the command line's options. */
const SETTINGS: Readonly<Record<string, string>> = {
  approval_policy: "approval_mode ask_for_approval",
  sandbox_mode: "sandbox",
  sandbox_workspace_write: "",
  model_reasoning_effort: "reasoning_effort",
  developer_instructions: "",
  project_doc_max_bytes: "",
  project_doc_fallback_filenames: "",
};
const APPROVAL_POLICIES = words("untrusted on-failure on-request never");

const misspeltKeys = ({ value }: ConfigFile): Misreading[] =>
  Object.keys(value).flatMap((key) => {
    const [meant] =
      Object.entries(SETTINGS).find(([name, others]) => nearestName(key, words(`${name} ${others}`))) ?? [];
    if (!meant || meant in value) return [];
    const message = `Codex does not know \`${key}\`, so it has no effect.`;
    return { path: [key], message, fix: `set \`${meant}\` instead.`, cause: "key" };
  });

function badValues({ value: { approval_policy: policy, mcp_servers: servers } }: ConfigFile): Misreading[] {
  const fatal = (key: string, why: string, fix: string): Misreading[] => [
    { path: [key], message: `Codex does not start, because ${why}.`, fix, cause: key },
  ];
  if (Array.isArray(servers))
    return fatal("mcp_servers", "`mcp_servers` is a list", "write each server as a table, `[mcp_servers.NAME]`.");
  const meant = typeof policy === "string" && nearestName(policy, APPROVAL_POLICIES);
  if (!meant || meant === policy) return [];
  return fatal("approval_policy", `it has no approval policy \`${policy}\``, `write \`${meant}\`.`);
}

export const misreadings = (file: ConfigFile): Misreading[] => [
  ...misspeltKeys(file),
  ...badValues(file),
  ...serversWithNoStart("mcp_servers", "Codex does not start", file),
];
