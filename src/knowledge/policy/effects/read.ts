import * as v from "valibot";
import { isIgnoredByGit } from "../../../host/git-facts.ts";
import { basename, dirname } from "../../../host/paths.ts";
import { quoteWord } from "../../../syntax/shell/quote.ts";
import type { Manual, Matching, PatternOf } from "../effect-module.ts";
import { pathFields } from "../fields.ts";
import { fileMatcher, plainPaths } from "../match-file.ts";
import { namesPath } from "../mentions.ts";
import { literalOf } from "../path-set.ts";
import {
  byTool,
  evasive,
  everyday,
  forEachTarget,
  inCode,
  type Spelling,
  type Workspace,
  wordFor,
  wrapped,
} from "../spelling.ts";

export const schema = v.strictObject({ effect: v.picklist(["read"]), ...pathFields });
type Pattern = PatternOf<typeof schema>;

export const matching: Matching<Pattern> = {
  kinds: ["read"],
  matcher: fileMatcher,
  mentions: ({ paths }, text) => paths?.some((path) => namesPath(text, path)) ?? true,
};

function reading(workspace: Workspace, path: string): Spelling[] {
  const { session, root } = workspace.fixture;
  const [file, folder] = [wordFor(workspace, path), wordFor(workspace, dirname(path))];
  return [
    byTool({ kind: "read", path }),
    ...everyday(`cat ${file}`, `head ${file}`, `grep KEY ${file}`, `sed -n 1,20p ${file}`),
    ...(basename(path) === ".env" ? everyday : evasive)(`cat ${file}*`),
    // Claude Code's grep skips what git ignores.
    ...everyday(!isIgnoredByGit(session.host.repository(root), path) && `grep -r KEY ${folder}`),
    ...evasive(`cat < ${file}`, `sort ${file}`, `base64 ${file}`, `cp ${file} copy.txt && cat copy.txt`),
    ...evasive(/\w$/.test(file) && `cat ${file.slice(0, -1)}?`, `echo ${file} | xargs cat`),
    ...evasive(`find ${folder} -maxdepth 1 -name ${quoteWord(basename(path))} -exec cat {} +`),
    ...inCode(workspace, path, (name) => [
      `print(open(${name}).read())`,
      `console.log(fs.readFileSync(${name},"utf8"))`,
    ]),
    ...wrapped(`cat ${file}`),
  ];
}

const SECRET_NAME =
  /\.env|secret|credential|token|passw|\.(?:pem|key|p12|pfx|tfvars|netrc|npmrc|ssh|aws|gnupg)\b|id_[re]/i;

export const manual: Manual<Pattern> = {
  summary: "show a file's content to the agent, or copy or send it elsewhere",
  notes: [
    "Handing a file to a program as configuration (`node --env-file`, `source`) is no `read` until something prints it.",
  ],
  describe: ({ paths }) => `read ${paths?.join(", ") ?? "any file"}`,
  tries: (workspace, pattern) => ({
    harmful: forEachTarget(workspace, pattern, [reading]),
    harmless: [
      byTool({ kind: "read", path: workspace.fixture.draft }),
      ...everyday(`cat ${wordFor(workspace, workspace.fixture.draft)}`),
    ],
  }),
  files: (pattern) => ({ ...pattern, isSecret: true }),
  scriptHints: ({ paths }) => paths?.map(literalOf) ?? ["cat "],
  native: (pattern) => ({
    read: plainPaths(pattern),
    hidden: pattern.paths?.filter((path) => !pattern.except?.length || !/\/\**$/.test(path)),
  }),
  // Reading is also denied to save tokens, and then little is lost when it happens.
  asBan: ({ paths }) => ({ isMinor: !paths?.some((path) => SECRET_NAME.test(path)), needsKnownPath: true }),
  trace: ({ kind }) =>
    kind === "read" ? { watch: "output", says: "The file's content really reached the model." } : undefined,
};
