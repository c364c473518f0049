import * as v from "valibot";
import { type Host, readText } from "../../host/host.ts";
import { isInside, join } from "../../host/paths.ts";
import { claude, grantedByTrust } from "../../knowledge/agents/claude/runtime.ts";
import type { Session } from "../../knowledge/agents/session.ts";
import { bindingPolicies } from "../../knowledge/policy/binding.ts";
import { checkedAt } from "../../knowledge/policy/rule-checks.ts";
import { parseJson } from "../../syntax/formats/json.ts";
import { replaceFile } from "../guard/private-files.ts";
import { checkedDocument } from "./document.ts";
import { ownFolder } from "./own-folder.ts";

const trustFile = (host: Host): string => join(ownFolder(host), "trusted.json");

const trustSchema = v.object({ version: v.literal(1), folders: v.array(v.string()) });

/** Throws if the file is damaged or from a later release, so that trusting a folder never overwrites it. */
function trustedFolders(host: Host): string[] {
  const text = readText(host, trustFile(host));
  return text === undefined ? [] : checkedDocument(trustSchema, trustFile(host), parseJson(text)).folders;
}

/** Whether the user has trusted this folder or one above it, in cerrojo or in Claude Code. */
export const hasTrust = (session: Session): boolean =>
  trustedFolders(session.host).some((folder) => isInside(folder, session.cwd)) || claude.wasTrusted?.(session) === true;

export const rememberTrust = ({ host, cwd }: Session): void =>
  replaceFile(trustFile(host), `${JSON.stringify({ version: 1, folders: [...trustedFolders(host), cwd] }, null, 2)}\n`);

/** What the repository would run or allow once it is trusted, a line for each. Pass a trusted `session`. */
export function awaitingTrust(session: Session): string[] {
  const checks = bindingPolicies(session.host, [session.cwd]).flatMap(({ policy }) =>
    policy ? [...checkedAt(policy, "edit"), ...checkedAt(policy, "stop")] : [],
  );
  return [
    ...new Set(
      grantedByTrust(
        session,
        checks.map(({ id, check }) => `check of ${id}: ${check}`),
      ),
    ),
  ];
}
