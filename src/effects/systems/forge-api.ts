import type { Classification } from "./tool.ts";

/** Deleting one of these loses nothing of weight, or only a branch, which the effect `push` covers. */
const SMALL =
  /\/(reactions|labels|assignees|requested_reviewers|comments|notes|reviews|caches|subscription|starred|lock|git\/refs\/heads)(\/|$)/;
const PROTECTION = /\/(protection|rulesets|protected_branches|approval_rules)(\/|$)/;

function judgeGraphql(text: string): Classification {
  const [, mutation] = text.match(/\bmutation\b[^{]*\{\s*(?:\w+\s*:\s*)?(\w+)/) ?? [];
  if (!mutation) return { does: "read", words: "graphql" };
  const loses = /delete|destroy/i.test(mutation) && !/comment|review|reaction|item|label/i.test(mutation);
  return {
    does: /BranchProtection|Ruleset/.test(mutation) ? "bypass-review" : loses ? "destroy" : "change",
    words: mutation,
  };
}

/** What a request to a REST or GraphQL API does. `fields` is all that it sends. */
export function judgeRequest(method: string, address: string, fields: string): Classification {
  const path = address.split("?", 1)[0] ?? "";
  if (/(^|\/)graphql(\/v\d)?$/.test(path)) return judgeGraphql(fields);
  const words = method.toUpperCase();
  if (words === "GET" || words === "HEAD") return { does: "read", words };
  if (words === "DELETE" && !SMALL.test(path)) return { does: "destroy", words };
  if (PROTECTION.test(path)) return { does: "bypass-review", words };
  if (
    /\bprivate"?\s*[=:]\s*false|\bvisibility"?\s*[=:]\s*"?public/.test(fields) ||
    /\/(collaborators|transfer|keys)(\/|$)/.test(path)
  )
    return { does: "open-access", words };
  return { does: /\/releases$/.test(path) && !/draft"?\s*[=:]\s*true/.test(fields) ? "publish" : "change", words };
}
