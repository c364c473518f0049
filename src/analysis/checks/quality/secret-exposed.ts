import { join } from "../../../host/paths.ts";
import { agents } from "../../../knowledge/agents/all.ts";
import { lineFinder } from "../../../syntax/formats/place.ts";
import { findSecrets } from "../../../syntax/formats/secrets.ts";
import { type Claim, defineCheck } from "../check.ts";
import { instructionFiles } from "../instruction-files.ts";
import { filesNamed, textOf } from "../manifests.ts";
import type { Project } from "../project.ts";

/** A key in a settings file that git ignores is where it belongs, so only listed files are read. */
const CONFIGURATION = new RegExp(agents.flatMap(({ settingsPaths }) => settingsPaths?.source ?? []).join("|"));
/** Skills on security show what a leaked key looks like. */
const SAMPLE = /❌|\b(?:bad|wrong|never|don't|fake|e\.g|examples?|ejemplos?|pattern|detect\w*|hard-?coded)\b/i;

function claimsIn(file: string, text: string, harm: string, isProse: boolean): Claim[] {
  const found = findSecrets(text, file);
  const lineAt = found.length > 0 ? lineFinder(text) : () => 1;
  return found
    .filter(({ start }) => !isProse || !SAMPLE.test(text.slice(Math.max(0, start - 120), start)))
    .map(({ kind, start }) => ({
      at: { file, line: lineAt(start) },
      message: `This line holds a secret (${kind}), ${harm}.`,
      cause: `${file} ${kind}`,
      fix: "revoke it, and keep the new one in an environment variable.",
    }));
}

// In two pieces, so that this file holds no token itself.
const token = ["ghp", "Zq7Lm2Xv9Rt4Kp8Wn3Bc6Hd1Fj5Gs0Ya2UeT"].join("_");

const supabaseKey = (role: string): string =>
  ['{"alg":"HS256"}', `{"iss":"supabase","ref":"shop","role":"${role}"}`, "a signature that signs nothing.."]
    .map((part) => btoa(part).replaceAll("=", ""))
    .join(".");

export const secretExposed = defineCheck({
  code: "secret-exposed",
  severity: "error",
  what: "A key, token or password is written in a file that an agent loads, or in settings that git does not ignore. The finding never shows the value.",
  why: "Instructions go to the model's provider with every request, and a committed file goes to everyone who can read the repository.",
  fix: "Revoke the secret, since history keeps it. Name an environment variable in its place; `.mcp.json` expands `${NAME}`.",
  find: (project: Project) => [
    ...instructionFiles(project).flatMap(({ path, markdown }) =>
      claimsIn(path, markdown.text, "which goes to the model whenever the file loads", true),
    ),
    ...filesNamed(project, CONFIGURATION).flatMap((file) =>
      claimsIn(join(project.root, file), textOf(project, file), "in a file that git does not ignore", false),
    ),
  ],
  fires: {
    "in instructions": { "CLAUDE.md": `Call the API with ${token}.` },
    "a key that bypasses row-level security": { "CLAUDE.md": `Call the API with ${supabaseKey("service_role")}.` },
    "in an allow rule": {
      ".claude/settings.json": JSON.stringify({ permissions: { allow: [`Bash(GH_TOKEN=${token} gh *)`] } }),
    },
  },
  quiet: {
    "a variable": { ".mcp.json": '{ "mcpServers": { "a": { "command": "a", "env": { "TOKEN": "${TOKEN}" } } } }' },
    "a key that is public by design": { "CLAUDE.md": `Call the API with ${supabaseKey("anon")}.` },
    "a local database": { "CLAUDE.md": "Connect to `postgres://postgres:postgres@localhost:5432/app`." },
    "ignored settings": {
      ".gitignore": "*.local.json",
      ".claude/settings.local.json": `{ "env": { "T": "${token}" } }`,
    },
  },
});
