import type { Host, Repository } from "../../host/host.ts";
import { emptyHost, memoryHost } from "../../host/memory.ts";
import { isInside, join } from "../../host/paths.ts";
import { type Captured, captureSnapshot } from "./capture/capture.ts";

const ROOT = "/home/you/shop";
const lines = (...each: string[]): string => `${each.join("\n")}\n`;
const json = (value: unknown): string => lines(JSON.stringify(value, null, 2));

/** A small project with the usual faults: rules that read like locks, and locks that do not close. */
const COMMITTED: Readonly<Record<string, string>> = {
  "CLAUDE.md": lines(
    "# Shop",
    "",
    "A small web shop. Run `npm test` before you finish. @docs/style.md has the house style.",
    "",
    "- Never force-push.",
    "- Never read `.env`.",
    "- Never edit files in `migrations/`.",
    "- Totals are worked out in [src/api/totals.js](src/api/totals.js).",
  ),
  "AGENTS.md": lines(
    "# Shop",
    "",
    "- Prices are whole cents, because floats lose money.",
    "- Published apps read the fields of `/orders`, so add fields and keep the old ones.",
  ),
  "docs/style.md": lines(
    "# Style",
    "",
    "Name a function for what it returns. Keep a module to one job, and its test beside it.",
    "An error that reaches a customer says what to do next, and holds no identifier of ours.",
  ),
  "src/billing/CLAUDE.md": lines("Round once, on the total: rounding each line drifts by a cent. Tax comes last."),
  ".claude/rules/api.md": lines(
    "---",
    "paths:",
    '  - "src/api/**"',
    "---",
    "",
    "Validate each request body before it reaches the database.",
  ),
  ".claude/agents/reviewer.md": lines(
    "---",
    "name: reviewer",
    "description: Reviews a change for mistakes with money. Use it before a pull request.",
    "tools: Read, Grep, Glob",
    "---",
    "",
    "Read the change, and list each place where an amount is rounded, converted or compared.",
  ),
  ".claude/settings.json": json({
    permissions: {
      allow: ["Bash(git *)", "Bash(npm *)", "Bash(node *)", "Edit"],
      deny: ["Bash(git push --force *)", "Read(.env)", "Write(migrations/**)"],
    },
    hooks: {
      PreToolUse: [
        {
          matcher: "Bash",
          hooks: [
            {
              type: "command",
              if: "Bash(npm publish*)",
              command: 'sh "$CLAUDE_PROJECT_DIR"/.claude/hooks/no-publish.sh',
            },
          ],
        },
      ],
    },
  }),
  ".claude/hooks/no-publish.sh": lines(
    "#!/bin/sh",
    'if grep -q "npm publish"; then',
    '  echo "Blocked: releases are published from CI." >&2',
    "  exit 1",
    "fi",
  ),
  ".gitignore": lines(".env", "node_modules/"),
  "README.md": "# Shop\n",
  "package.json": json({ name: "shop", scripts: { test: "node --test", release: "sh scripts/release.sh" } }),
  "scripts/release.sh": lines("#!/bin/sh", "npm test", "git push -f origin HEAD:release"),
  "migrations/001-orders.sql": "CREATE TABLE orders (id INTEGER PRIMARY KEY);\n",
  ...Object.fromEntries(
    [
      "api/orders",
      "api/customers",
      "billing/totals",
      "billing/tax",
      "web/basket",
      "web/checkout",
      "web/home",
      "web/product",
      "web/search",
    ].map((name) => [`src/${name}.js`, "export {};\n"]),
  ),
};

const UNCOMMITTED = {
  ".env": "PORT=3000\n",
  ".git/HEAD": "ref: refs/heads/discounts\n",
  ".git/refs/heads/main": "",
  ".git/refs/heads/discounts": "",
};

const git: Repository["git"] = ([command, ...rest]) => {
  if (command === "status") return " M src/api/orders.js\0!! .env\0";
  if (command === "ls-files")
    return rest.includes("--others")
      ? rest.includes("--exclude-standard")
        ? ""
        : ".env\0"
      : Object.keys(COMMITTED).join("\0");
  if (command === "for-each-ref") return "refs/heads/discounts\nrefs/heads/main\n";
  if (command === "config") return "local\0remote.origin.url\n../shop.git\0";
  return command === "cat-file" ? undefined : "";
};

export async function exampleSnapshot(): Promise<Captured> {
  const gitDir = join(ROOT, ".git");
  const repository = { root: ROOT, gitDir, commonDir: gitDir, files: () => Object.keys(COMMITTED), git };
  const files = Object.entries({ ...COMMITTED, ...UNCOMMITTED }).map(
    ([name, text]) => [join(ROOT, name), text] as const,
  );
  const host: Host = {
    ...memoryHost(new Map(files), emptyHost),
    repository: (path) => (isInside(ROOT, path) ? repository : undefined),
  };
  const { snapshot, check } = await captureSnapshot(host, repository, ROOT);
  return { snapshot: { ...snapshot, isExample: true }, check };
}
