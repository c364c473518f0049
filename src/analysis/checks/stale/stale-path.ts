import { defineCheck, type ExampleFiles } from "../check.ts";
import { claimsOfKind } from "./paths/claim.ts";
import { emptiedPatterns } from "./paths/patterns.ts";

const app = { "src/api/users.ts": "", "src/api/orders.ts": "", "src/db/pool.ts": "" };
const saying = (text: string): ExampleFiles => ({ ...app, "CLAUDE.md": text });
const afterDeleting = (path: string, text: string, page = "CLAUDE.md"): ExampleFiles[] => [
  { ...app, [page]: text, [path]: "old" },
  { [path]: null },
];
const withoutSeed = (text: string): ExampleFiles[] => afterDeleting("src/db/seed.ts", text);
const known = "Routes are in `src/api/users.ts` and `src/api/orders.ts`.\n\n";
const LISTING = "```\n/src     - Code\n  /api   - Routes\n  /db    - Storage\n  /mail  - Mail\n```";

export const stalePath = defineCheck({
  code: "stale-path",
  severity: "warning",
  what: "An instruction names a file or folder that is not there. Git shows it deleted or moved; or the text lists it among real files or sends the reader to it, or a file nearby has its name. In a skill, command or subfolder, a path that may never have meant this repository's file is a suggestion, unless most of the page's other paths exist. A page that came with a kit, and that the team never edited, is left alone.",
  why: "The agent searches for it, or makes it again in the old place. Paths that git ignores, stand-ins, examples and files that the agent is told to create are not reported.",
  fix: "Write the path as it is now, or remove the mention. `--fix` does it where git recorded the move.",
  find: (project) => [
    ...claimsOfKind(project, (kind) => kind !== "link" && kind !== "run"),
    ...emptiedPatterns(project),
  ],
  fires: {
    "a moved file": [
      { ...saying("Import the client from `lib/db.ts`."), "lib/db.ts": "client" },
      { "lib/db.ts": null, "shared/db.ts": "client" },
    ],
    "a moved folder, in Spanish, with a BOM and CRLF": [
      { ...saying("\uFEFF# Guía\r\n\r\nLas guías viven en `guías/`.\r\n"), "guías/año.md": "text" },
      { "guías/año.md": null, "manual/año.md": "text" },
    ],
    "a deleted file, outside backticks": withoutSeed("Seeds are in src/db/seed.ts."),
    "the folder of a pattern": afterDeleting("src/jobs/mail.ts", "Jobs are `src/jobs/*.ts`."),
    "an entry of a diagram": withoutSeed("```\nsrc/\n└── db/\n    ├── pool.ts\n    └── seed.ts\n```"),
    "an entry of a diagram that starts with the project's name": afterDeleting(
      "seed.ts",
      "```\nshop/\n├── src/\n├── docs/\n├── CLAUDE.md\n└── seed.ts\n```",
    ).map((files) => ({ ...files, "docs/a.md": "" })),
    "an example that was real": withoutSeed("Follow a script such as `src/db/seed.ts`."),
    "written from inside a package": afterDeleting("web/app/lib/old.ts", "See `app/lib/old.ts`.").map((files) => ({
      ...files,
      "web/app/lib/new.ts": "",
    })),
    "attached by a command": afterDeleting("docs/style.md", "Follow @docs/style.md now.", ".claude/commands/a.md"),
    "a link of Cursor's": [
      { ".cursor/rules/a.mdc": "Use [the client](mdc:lib/db.ts).", "lib/db.ts": "x" },
      { "lib/db.ts": null, "src/db.ts": "x" },
    ],
    "beside a .gitignore with CRLF": [
      ...withoutSeed("Seeds are in `src/db/seed.ts`."),
      { ".gitignore": "dist/\r\n\r\n.env\r\n" },
    ],
    "a bare name in a rule": afterDeleting("pinned-tools.txt", "Pins are in `pinned-tools.txt`.", ".claude/rules/a.md"),
    "a link of Cursor's to a file that never was": { ".cursor/rules/a.mdc": "See [it](mdc:api/setup.ini)." },
    "under a condition on something else": withoutSeed("If a table changes, edit `src/db/seed.ts`."),
    "a page that a rule sends to": { ".claude/rules/a.md": "See `docs/testing.md`.", "docs/style.md": "" },
    "a page that a skill came without": { ".claude/skills/a/SKILL.md": "See `references/forms.md` for more." },
    "beside a prohibition of something else": withoutSeed("Don't write SQL by hand, use `src/db/seed.ts`."),
    "described with the word old": withoutSeed("- `src/db/seed.ts` - Loads examples from the old shop"),
    "a bare name in plain text": afterDeleting("src/db/SeedLoader.cs", "Seeds come from SeedLoader.cs."),
    "a name that starts with N": afterDeleting("src/db/NavBar.tsx", "The menu is `src/db/NavBar.tsx`."),
    "a real name that looks like a stand-in": afterDeleting("src/ui/top-bar.tsx", "The menu is `src/ui/top-bar.tsx`."),
    "on a page that was saved inside a fence": withoutSeed("````instructions\n# Shop\n\nRun `src/db/seed.ts`.\n````"),
    "in a project that lists what git keeps": [
      ...withoutSeed("Run `src/db/seed.ts`."),
      { ".gitignore": "*\n!*/\n!*.ts\n!*.md\n!.gitignore\n" },
    ],
    "under a heading on style and naming": withoutSeed("## Style & Naming\n\n- Follow `src/db/seed.ts`."),
    "to be edited if needed": withoutSeed("Change `src/db/seed.ts` if needed."),
    "the maker of some output": afterDeleting("docs/style.md", "The output follows the rules from `docs/style.md`."),
    "a folder in the plural": { "CLAUDE.md": "Run the criteria from `specs/checks.md`.", "spec/checks.md": "" },
    "a guide that was never written": saying("See `HOOKS.md` for the protocol."),
    "generated by a script, as info": afterDeleting(
      "site/names.json",
      "`site/names.json` is generated by `make names`.",
    ),
    "a rare extension": afterDeleting("src/db/rules.pkl", "Limits are in `rules.pkl`."),
    "the title of a sample": withoutSeed("```ts\n// src/db/seed.ts\nseed();\n```"),
    "a list of folders that start with a slash": afterDeleting(
      "src/mail/send.ts",
      "- `/api`: routes\n- `/db`: storage\n- `/mail`: mail",
    ),
    "an indented entry of a listing": afterDeleting("src/mail/send.ts", LISTING),
    "the folder before a stand-in": afterDeleting("src/jobs/mail.ts", "Put a job in `src/jobs/<name>.ts`."),
    "a pattern that matches nothing now": afterDeleting("src/db/sql/a.sql", "Queries are in `src/{area}/sql/`."),
    "a folder that is a file": saying(`${known}- \`src/db/pool/\`: connections`),
    "the root of a diagram": [
      {
        "CLAUDE.md": "```\napp/\n├── a.ts\n├── b.ts\n└── c.ts\n```",
        "app/a.ts": "a",
        "app/b.ts": "b",
        "app/c.ts": "c",
      },
      { "app/a.ts": null, "app/b.ts": null, "app/c.ts": null, "a.ts": "a", "b.ts": "b", "c.ts": "c" },
    ],
    "in a command of Cursor's": afterDeleting("lib/db.ts", "Read `lib/db.ts`.", ".cursor/commands/a.md"),
    "in the notes on a folder of samples": afterDeleting("lib/db.ts", "They use `lib/db.ts`.", "examples/AGENTS.md"),
    "its siblings exist": saying("- `src/api/users.ts`\n- `src/api/orders.ts`\n- `src/api/carts.ts`"),
    "a namesake nearby": saying(`${known}Connections come from \`src/pool.ts\`.`),
    "a namesake in a folder of a like name": {
      ...saying("- Bundler: `apps/shop-admin/rollup.config.js`"),
      "apps/admin-panel/rollup.config.js": "",
      "apps/site/rollup.config.js": "",
    },
    "a name in the list of a folder": afterDeleting(
      "src/mail/send.ts",
      "Modules in `src/`:\n\n- `api`: routes\n- `db`, `mail`: the rest",
    ),
    "a folder in a list in Chinese": afterDeleting("jobs/mail.ts", "- `jobs/`：定时任务"),
    "a barrel file in a diagram, as info": afterDeleting(
      "src/db/index.ts",
      "```\nsrc/\n└── db/\n    └── index.ts\n```",
    ),
    "a diagram given as an example, as info": withoutSeed(
      "## Example layout\n\n```\nsrc/\n└── db/\n    └── seed.ts\n```",
    ),
    "a policy that the organisation may supply, as info": afterDeleting("SECURITY.md", "Report as `SECURITY.md` says."),
    "one of several folders in a prompt, as info": afterDeleting(
      "tools/a.ts",
      "It is code if it lies under `src/` or `tools/`.",
      ".claude/commands/a.md",
    ),
    "beside what it became, as info": [
      { ...saying("Split big modules: `src/tax.ts` -> `src/tax/`."), "src/tax.ts": "tax" },
      { "src/tax.ts": null, "src/tax/index.ts": "tax" },
    ],
    "a test to run that never was, as info": {
      ...saying(`${known}\`\`\`sh\nvitest src/api/pool.test.ts\n\`\`\``),
      "src/db/pool.test.ts": "",
    },
    "a page in a tool's own block, as info": {
      ...saying("<!-- BEGIN TRACKER -->\n\nSee `docs/start.md`.\n\n<!-- END TRACKER -->"),
      "docs/style.md": "",
    },
    "another letter case": saying(`${known}Connections come from \`src/db/Pool.ts\`.`),
  },
  quiet: {
    "an indented entry whose namesake was deleted elsewhere": [
      { ...saying(LISTING), "src/mail/send.ts": "", "mail/old.ts": "old" },
      { "mail/old.ts": null },
    ],
    "the diagram for a phase of work": saying(
      "## Phase 2 structure\n\n```\nsrc/\n└── api/\n    ├── users.ts\n    ├── orders.ts\n    └── pool.ts\n```",
    ),
    "an old place that is still read": withoutSeed("`src/db/seed.ts` is a read fallback."),
    "a log of past work": withoutSeed("## Built this session (May 18)\n\n- Tidied `src/db/seed.ts`."),
    "ignored by git": [...afterDeleting("data/raw.csv", "Input is `data/raw.csv`."), { ".gitignore": "data/" }],
    "a manifest that any project may have": afterDeleting(
      "requirements.txt",
      "Read `package.json` or `requirements.txt`.",
      ".claude/commands/a.md",
    ),
    "an example written since": [...withoutSeed(""), saying("Name a script such as `src/db/seed.ts`.")],
    "a convention for names": saying(`${known}\n## Test naming\n\n- \`src/pool.ts\` → \`test/pool.test.ts\``),
    "in a quotation": saying(`${known}Report it as "see \`src/api/carts.ts\` for the fault".`),
    "under the label of its folder": [
      { "CLAUDE.md": "**web/**\n\n- `lib/a.ts`", "lib/a.ts": "old", "web/lib/a.ts": "new" },
      { "lib/a.ts": null },
    ],
    "a subagent that has been shelved": afterDeleting(
      "docs/plan.md",
      "Read `docs/plan.md`.",
      ".claude/agents/.archive/a.md",
    ),
    "a name that starts with a plus, in a diagram": [
      { "CLAUDE.md": "```\nweb/\n  +page.svelte\n  a.ts\n```", "web/+page.svelte": "new", "web/page.svelte": "old" },
      { "web/page.svelte": null },
    ],
    "a namesake far from an unknown folder": {
      ...saying(`${known}A port of \`tools/editor/pool.ts\`.`),
      "tools/a.sh": "",
    },
    "namesakes in folders of unlike names": {
      ...saying("- Bundler: `apps/billing/rollup.config.js`"),
      "apps/admin/rollup.config.js": "",
      "apps/site/rollup.config.js": "",
    },
    "names in a folder's list that never were paths": saying(
      "Helpers in `src/db/`:\n\n- `connect`: opens it\n- `pool`: shares it",
    ),
    "a listed name that was deleted elsewhere": afterDeleting(
      "mail/send.ts",
      "Queues in `src/`:\n\n- `mail`: outgoing",
    ),
    "a place for notes": saying(`${known}When stuck, stop and document it in \`src/blockers.md\`.`),
    "only if present": afterDeleting("docs/plan.md", "Read `docs/plan.md` if the branch has one."),
    "under a prohibition": afterDeleting("docs/plan.md", "**You MUST NOT:**\n\n- Edit `docs/plan.md`."),
    "in a version history": withoutSeed("## Version history\n\n### 1.2\n\n- Seeds in `src/db/seed.ts`"),
    "to be written, in French": saying(`${known}Sauvegarder dans \`src/api/rapport.md\`.`),
    "to be written, in Chinese": saying(
      "| 源文件 | 输出文件 |\n|-|-|\n| `src/api/users.ts` | `src/api/users.en.md` |\n| `src/api/orders.ts` | `src/api/orders.en.md` |",
    ),
    "a page that another command writes": [
      { ".claude/commands/b.md": "Write to `plans/prd.md`." },
      ...afterDeleting("plans/prd.md", "Read `plans/prd.md` first.", ".claude/commands/a.md"),
    ],
    "in a table of repositories": saying(
      "| Repo | File |\n|-|-|\n| shop | `src/api/users.ts` |\n| shop | `src/api/orders.ts` |\n| site | `src/api/carts.ts` |",
    ),
    "a kind of folder": [
      { "CLAUDE.md": "Pages go in `Views/`.", "Views/Home.cs": "home" },
      { "Views/Home.cs": null, "App/Views/Home.cs": "home" },
    ],
    "a page kept as a record": withoutSeed("> **Superseded** - do not follow.\n\nRun `src/db/seed.ts`."),
    "an example of how to name a file": afterDeleting("src/db/seed.test.ts", "Name tests like `seed.test.ts`."),
    "a diagram in a skill for any project": [
      {
        ".claude/skills/a/SKILL.md": "Conventions for any web project.\n\n```\nsrc/\n└── db/\n```",
        "src/db/a.ts": "a",
        "src/b.ts": "",
      },
      { "src/db/a.ts": null },
    ],
    "a file that the program writes": afterDeleting("runs/1/state.json", "Each run has a `state.json`.").map(
      (files) => ({ ...files, "main.py": 'open("state.json", "w")' }),
    ),
    "a list of routes that are named like folders": afterDeleting(
      "src/mail/send.ts",
      "Routes:\n\n- `/api`\n- `/db`\n- `/mail`",
    ),
    "a folder that git now ignores, named from a subfolder": [
      ...afterDeleting("qa/list.ts", "Then go through `qa/`.", "src/AGENTS.md"),
      { ".gitignore": "/qa/\n" },
    ],
    "a folder of the users' projects": afterDeleting("kit/a.ts", "It is installed into user projects as `kit/`."),
    "in a sample's warning": withoutSeed("```ts\n// ❌ Avoid files like src/db/seed.ts\n```"),
    "a module of a dependency": [
      ...afterDeleting("remix/server/a.ts", "Serve with `remix/server`."),
      { "package.json": '{ "dependencies": { "remix": "3.0.0" } }' },
    ],
    "a pattern for files that git ignores": [
      ...afterDeleting("src/dialect/sql/rules.rs", "They are in `src/dialect/<name>/rules.rs`."),
      { ".gitignore": "src/dialect/*/rules.rs\n" },
    ],
    "a route": afterDeleting("src/mail/send.ts", "Users read their messages at `/mail`."),
    "a pattern that still matches": withoutSeed("Code is in `src/{area}/*.ts`."),
    "said to be gone": withoutSeed("`src/db/seed.ts` was removed."),
    "only if it exists": afterDeleting("docs/plan.md", "Lee `docs/plan.md` si existe."),
    "a folder that comes and goes": [
      ...afterDeleting("specs/a.md", "Specs are `specs/<slug>.md`. Empty `specs/` after."),
      { "specs/b.md": "next" },
      { "specs/b.md": null },
    ],
    "written from a package": saying(`${known}See \`db/pool.ts\`.`),
    "a module without its extension": saying(`${known}See \`src/db/pool\` and \`src/db/pool.js\`.`),
    "where new code goes": saying(`${known}Webhooks live in \`src/api/hooks/\`.`),
    "an import": afterDeleting("docs/style.md", "Follow @docs/style.md now."),
    "stand-ins": saying(`${known}- \`src/api/my-route.ts\`\n- \`src/api/{name}.ts\`\n- \`src/api/users.ts\``),
    "a stand-in that was once a file": afterDeleting("example.js", "Bundle it with `pack example.js`."),
    "a made-up vendor": saying(`${known}- \`src/api/acme.ts\` signs in`),
    "to be created": saying("- `src/api/users.ts`\n- `src/api/orders.ts`\n- Create `src/api/carts.ts`"),
    "to be created or changed": saying(`${known}Files to create/modify:\n\n- \`src/api/carts.ts\``),
    "a name in brackets": saying(`${known}- \`src/api/[domain].ts\``),
    "not started": saying(`${known}- \`src/api/carts.ts\` (phase 3, not started)`),
    "in a command that bears its absence": withoutSeed("Run `wc -l src/db/seed.ts 2>/dev/null`."),
    "a number to fill in": saying(`${known}- \`src/api/users_vXX.ts\``),
    "no paths at all": saying(`${known}See \`origin/main\`, \`@acme/ui\`, \`import/order\`, \`/login\` and/or TCP/IP.`),
  },
});
