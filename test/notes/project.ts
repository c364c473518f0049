export const POLICY = `version = 1
agents = ["claude"]

[[rule]]
id = "no-force-push"
say = "Never force-push."
because = "It overwrites commits that others have built on."
note = "docs/adr/0001-rebase-freely.md"
deny = [{ effect = "push", force = true }]

[[rule]]
id = "migrations-are-final"
say = "Never change a migration."
deny = [{ effect = "change", paths = ["db/migrations/**"] }]
`;

export const RECORDS = {
  "docs/adr/0001-rebase-freely.md":
    "# 1. Rebase freely\n\nDate: 2024-02-01\n\n## Status\n\nSuperceded by [2. Keep history](0002-keep-history.md)\n\n## Decision\n\nAnyone may rewrite a branch.\n",
  "docs/adr/0002-keep-history.md":
    "# 2. Keep history\n\nDate: 2025-03-04\n\n## Status\n\nAccepted\n\n## Decision\n\nA pushed commit stays.\n",
};

export const TOKEN = ["ghp", "k3Jx9QmW2pLr7VtB5nZc8YdF4hGs6AeU1iOo"].join("_");

export function json(repo, ...args) {
  const { stdout, stderr, status } = repo.cerrojo([...args, "--json"]);
  if (status !== 0) throw new Error(stderr);
  return JSON.parse(stdout);
}
