import { isFile } from "../../../host/host.ts";
import { join } from "../../../host/paths.ts";
import { walk } from "../../../host/walk.ts";
import { EXTENSION_FOLDERS } from "../../../knowledge/agents/all.ts";
import { agents } from "../../../knowledge/agents/list.ts";
import { startOf } from "../../../syntax/formats/place.ts";
import { type Claim, defineCheck } from "../check.ts";

const RIGHT_NAMES = [
  ...agents.flatMap(({ misnamings = [] }) => misnamings),
  [/^agents\.md$/i, "AGENTS.md"] as const,
  [/^\.agents\/skill$/, ".agents/skills"] as const,
];
const FOLDERS = [
  ...["", ".agents/", ".github/"],
  ...EXTENSION_FOLDERS.flatMap((name) => [`${name}/`, `${name}/agents/`, `${name}/commands/`]),
];

/** What agents look for in place of `name`, a path from the root. Undefined if it is no known misnaming. */
export function rightNameOf(name: string): string | undefined {
  const misnaming = RIGHT_NAMES.find(([pattern]) => pattern.test(name));
  return misnaming && name.replace(...misnaming);
}

export const instructionsMisnamed = defineCheck({
  code: "instructions-misnamed",
  severity: "warning",
  what: "A file or folder for agents has a name or place at which they do not look, such as claude.md, .MCP.json or .claude/CLAUDE.local.md.",
  why: "It is never loaded. With only the letter case wrong, it loads on macOS and Windows but not on Linux, where CI and cloud agents run.",
  fix: "Rename it.",
  find({ host, root }) {
    const present = FOLDERS.flatMap((folder) => host.list(join(root, folder)).map(({ name }) => folder + name));
    return present.flatMap((name): Claim | [] => {
      const right = rightNameOf(name);
      if (!right || present.includes(right)) return [];
      const where = right.toLowerCase() === name.toLowerCase() ? " on Linux, where file names are case-sensitive" : "";
      const file = join(root, name);
      const staysInFolder = name.includes("/") === right.includes("/");
      const [inside] = walk(host, file);
      return {
        at: startOf(inside ?? file),
        message: `${name} is not loaded${where}: agents look for ${right}.`,
        fix: right.includes(".local.")
          ? `move it to ${right}, and keep it out of git.`
          : `run \`git mv ${name} ${right}\`.`,
        repairs: staysInFolder && isFile(host, file) ? [{ file, moveTo: join(root, right) }] : undefined,
      };
    });
  },
  fires: {
    "lower case": { "claude.md": "Use pnpm." },
    "Gemini CLI's file in lower case": { "gemini.md": "Use pnpm." },
    "a folder in the singular": { ".claude/command/ship.md": "Ship it." },
    "an underscore for Copilot": { ".github/copilot_instructions.md": "Use pnpm." },
    "the local file in .claude": { ".claude/CLAUDE.local.md": "Use pnpm." },
  },
  quiet: {
    "the right names": { "CLAUDE.md": "A", "AGENTS.md": "A", ".claude/CLAUDE.md": "A" },
    "a subagent and servers": { ".claude/agents/A.md": "A", ".mcp.json": "{}" },
    "a page about Claude": { "docs/claude.md": "How we call the API." },
  },
});
