import { defineCheck, type ExampleFiles } from "../check.ts";
import { outdatedVersions } from "./versions/outdated.ts";

const onReact = (range: string, text: string): ExampleFiles => ({
  "package.json": JSON.stringify({ dependencies: { react: range } }),
  "CLAUDE.md": text,
});

export const staleVersion = defineCheck({
  code: "stale-version",
  severity: "warning",
  what: "An instruction file gives the version of a language, a dependency or the project itself, and the repository has moved on to a later one. Looser wording counts where git shows that the manifest had just that version when the line was written. Without that, a language's patch and a tool's minor version are suggestions.",
  why: "The agent writes code for the release that it was told, with the APIs that the later one has dropped.",
  fix: "Write the present version, or leave it out: the agent can read the manifest.",
  find: outdatedVersions,
  fires: {
    "the project's own": {
      "pyproject.toml": 'name = "shop"\nversion = "2.5.0"',
      "AGENTS.md": "**Current version:** v2.4.1",
    },
    "a crate, in a table": {
      "Cargo.toml": 'axum = "0.8.1"',
      "AGENTS.md": "| Crate | Version |\n|-|-|\n| `axum` | 0.7 |",
    },
    "a NuGet package": {
      "a.csproj": '<PackageReference Include="Acme.Mail" Version="3.4.0" />',
      "AGENTS.md": "- `Acme.Mail`: outgoing mail (3.1.2)",
    },
    "a framework": onReact("^19.1.0", "- **Stack**: React 18, Zustand"),
    "a language": { "go.mod": "module a\n\ngo 1.24.0\n", "AGENTS.md": "Language: Go 1.21" },
    "a language's patch, as info": { "go.mod": "module a\n\ngo 1.24.3\n", "AGENTS.md": "Language: Go 1.24.1" },
  },
  quiet: {
    "Spec Kit's record of a feature": onReact("^19.1.0", "- React 18, Zustand (005-chat)\n- 005-chat: React 18"),
    "a platform's generation": {
      "package.json": '{ "dependencies": { "firebase-functions": "^6.0.1" } }',
      "CLAUDE.md": "- Firebase Functions v2",
    },
    "the same release": onReact("^19.1.0", "React 19.0"),
    "a later release than the manifest asks for": [
      { "go.mod": "module a\n\ngo 1.24.4\n", "AGENTS.md": "- Go version: 1.24.4" },
      { "go.mod": "module a\n\ngo 1.24.0\n" },
    ],
    "a build tag": { "go.mod": "module a\n\ngo 1.24.0\n", "AGENTS.md": "- `go1.22`: the loop tests" },
    "a linter's target": {
      ".ruby-version": "3.4.1",
      ".rubocop.yml": "AllCops:\n  TargetRubyVersion: 3.1\n",
      "AGENTS.md": "The linter reads `.rubocop.yml`.\n\n- Ruby: 3.1",
    },
    "or later": onReact("^19.1.0", "React 18+"),
    "a language's floor": { "go.mod": "module a\n\ngo 1.24.0\n", "AGENTS.md": "Language: Go 1.21+" },
    "the oldest release that is supported": {
      "rust-toolchain.toml": 'channel = "1.96.0"',
      "Cargo.toml": 'rust-version = "1.85"',
      "AGENTS.md": "- **MSRV:** Rust 1.85",
    },
    "a range that admits it": onReact("^18 || ^19", "React 18"),
    "about that release's ways": onReact("^19.1.0", "Drop the React 18 `forwardRef` wrappers."),
    "a span of releases": onReact("^19.1.0", "Most answers online are for React 16–18."),
    "only a tool of the project has it": {
      "CLAUDE.md": "Stack: React 18",
      "tools/viewer/package.json": '{ "dependencies": { "react": "19.1.0" } }',
    },
    "only one deep package needs it": {
      "CLAUDE.md": "The image has Python 3.11.",
      "bridge/harness/pyproject.toml": 'requires-python = ">=3.12"',
    },
    "the release that brought something": onReact("^19.1.0", "Prefer `useId` (React 18) to counters."),
    "about the past": onReact("^19.1.0", "We migrated from React 18."),
    "one package still uses it": {
      ...onReact("^19.1.0", "React 18"),
      "app/package.json": '{ "dependencies": { "react": "18.3.1" } }',
    },
  },
});
