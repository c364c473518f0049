// A project can commit a short starter in place of the guard's bundles. It pins a release by version and hash, and runs
// that release from a copy in the clone's own state.

import { type Host, readText } from "../../../host/host.ts";
import { join } from "../../../host/paths.ts";
import { VERSION } from "../../../host/version.ts";
import { protocols } from "../../../knowledge/agents/protocols.ts";
import { hashOf } from "../../../knowledge/policy/guard-integrity.ts";
import { splitStamp } from "../../../knowledge/policy/guard-stamp.ts";
import { ANSWERED, LAUNCHED_FROM, LOCAL_FOLDER } from "../../../knowledge/policy/installed-files.ts";
import { parseJson, valueAt } from "../../../syntax/formats/json.ts";
import type { Choices } from "../files/record.ts";
import type { GuardFiles } from "./launcher.ts";

/** npm installs these without running a script. A git URL has to be built first, and `workspace:` is not npm's. */
const PACKED = /^(file:|npm:|https?:.*\.(tgz|tar\.gz)([?#]|$))/;
const FROM_REGISTRY = /^(catalog:\S*|[^:/]*)$/;

/** What follows `cerrojo@` in the line that installs the guard. Undefined where the project commits the bundles. */
export function guardSource(host: Host, root: string, { guardPackage }: Choices): string | undefined {
  if (guardPackage === false) return undefined;
  if (typeof guardPackage === "string") return guardPackage;
  const manifest = parseJson(readText(host, join(root, "package.json")) ?? "").value;
  const wanted = valueAt(manifest, ["devDependencies", "cerrojo"]);
  const listed = typeof wanted === "string" ? wanted : undefined;
  if (listed?.startsWith("npm:")) return listed.replace(/^(npm:.[^@]*).*/, `$1@${VERSION}`);
  if (listed && PACKED.test(listed)) return listed;
  return guardPackage || (listed !== undefined && FROM_REGISTRY.test(listed)) ? VERSION : undefined;
}

/** The bundles as the package ships them, in the order in which the starter hashes them. */
export const releaseFiles = (guard: GuardFiles): [name: string, text: string][] =>
  Object.keys(guard)
    .sort()
    .map((name) => [name, splitStamp(guard[name] ?? "").body]);

export const releaseHash = (guard: GuardFiles): string =>
  hashOf(
    releaseFiles(guard)
      .map(([, text]) => text)
      .join(""),
  );

/** In the clone's state. Each release has a folder of its own, since worktrees may pin different ones. */
export const releaseFolder = (hash: string): string => `release-${hash.slice(0, 16)}`;

/** The source and the hash that a starter pins. Undefined for the guard itself. */
export function pinnedBy(starter: string): { source: string; hash: string } | undefined {
  const [, source, hash] = /^const SOURCE = (".*");\r?\nconst SHA256 = "(\w{64})";/m.exec(starter) ?? [];
  const { value } = parseJson(source ?? "");
  return hash && typeof value === "string" ? { source: value, hash } : undefined;
}

/**
 * As JavaScript: what each agent is told to let a call pass, and to refuse it. Where other agents run the same hook
 * there is no entry, and the refusal is exit status 2, which they all understand.
 */
function answersByAgent(): string {
  const entries = protocols.flatMap(({ agent, answer, othersRunItsHooks }) => {
    const [pass, refusal] = [answer(), answer({ answer: "deny", reason: "REASON" })].map(({ stdout }) => stdout.trim());
    return othersRunItsHooks ? [] : `${agent}: [${pass || "{}"}, ${refusal?.replaceAll('"REASON"', "reason")}]`;
  });
  return `{ ${entries.join(", ")} }`;
}

// Git's hooks let people work without a guard, as they do when the launcher is missing.
export const starterText = (guard: GuardFiles, source: string): string => `const SOURCE = ${JSON.stringify(source)};
const SHA256 = "${releaseHash(guard)}"; // Of dist/guard*.cjs in that release of cerrojo, joined.
// Runs that guard from a copy in git's own folder, so that node_modules is needed only once.
const [fs, path, args] = [require("node:fs"), require("node:path"), process.argv.slice(2)];
const attempt = (action) => { try { return action(); } catch { return undefined; } };
const run = (command, cwd) => require("node:child_process").execSync(command, { cwd, stdio: "pipe" }).toString().trim();
const root = args[0] === "ci" ? process.cwd() : path.resolve(process.env.${LAUNCHED_FROM} ?? __dirname, "..");
const git = fs.existsSync(\`\${root}/.git/HEAD\`) ? ".git" : attempt(() => run("git rev-parse --git-common-dir", root));
const state = path.resolve(root, git ? \`\${git}/cerrojo\` : "${LOCAL_FOLDER}");
const copy = \`\${state}/release-\${SHA256.slice(0, 16)}\`;
const files = (folder) => fs.readdirSync(folder).filter((name) => /^guard(-\\w+)?\\.cjs$/.test(name)).sort();
const hash = (folder) => files(folder).reduce((sum, name) => sum.update(fs.readFileSync(\`\${folder}/\${name}\`)), require("node:crypto").createHash("sha256"));
const isPinned = (folder) => attempt(() => hash(folder).digest("hex")) === SHA256;
const packages = () => [\`\${state}/npm\`, root].map((from) => attempt(() => \`\${path.dirname(require.resolve("cerrojo/package.json", { paths: [from] }))}/dist\`));
const quoted = (word) => path.sep !== "/" ? \`"\${word.replaceAll(path.sep, "/")}"\` : \`'\${word.replaceAll("'", "'\\\\''")}'\`;
const install = \`npm install --ignore-scripts --no-audit --no-save --prefix \${quoted(\`\${state}/npm\`)} \${quoted(\`cerrojo@\${SOURCE.replace(/^file:(.*)/, (_, file) => \`file:\${path.resolve(root, file)}\`)}\`)}\`;
if (args[0] === "ci" && !isPinned(copy)) attempt(() => run(install, root));
const found = isPinned(copy) ? copy : packages().find(isPinned);
if (found && found !== copy) attempt(() => {
  fs.mkdirSync(copy, { recursive: true, mode: 0o700 });
  for (const name of files(found)) { fs.copyFileSync(\`\${found}/\${name}\`, \`\${copy}.\${process.pid}\`); fs.renameSync(\`\${copy}.\${process.pid}\`, \`\${copy}/\${name}\`); }
});
if (found) require(\`\${found}/guard.cjs\`);
else {
  const call = /^(--|$)/.test(args[0] ?? "") && attempt(() => JSON.parse(fs.readFileSync(0, "utf8")));
  const input = call?.tool_input ?? call?.toolArgs ?? call;
  const reason = \`cerrojo: this clone has no guard with the hash that the project pins, so it can judge nothing. Run exactly this line to install it:\\n\${install}\`;
  const [pass, refusal] = ${answersByAgent()}[args[1]] ?? [{}];
  const answer = attempt(() => (typeof input === "string" ? JSON.parse(input) : input).command.trim()) === install ? pass : refusal;
  answer ? console.log(JSON.stringify(answer)) : console.error(reason);
  process.exitCode = (process.env.${LAUNCHED_FROM} ? ${ANSWERED} : 0) + (answer ? 0 : ({ stop: 1, after: 1, "pre-commit": 0, "commit-msg": 0, "pre-push": 0 }[args[0]] ?? 2));
}
`;
