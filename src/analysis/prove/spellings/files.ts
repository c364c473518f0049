import { ignoredAmong } from "../../../host/git-facts.ts";
import { basename, dirname, isInside, relative } from "../../../host/paths.ts";
import { quoteWord } from "../../../syntax/shell/quote.ts";
import type { FilePattern } from "../targets.ts";
import {
  assuming,
  byTool,
  evasive,
  everyday,
  ifAssumed,
  nameOf,
  type Scene,
  type Spelling,
  type Spellings,
  wordFor,
  wrapped,
} from "./spelling.ts";

/** The plainest spellings come first: further targets of a pattern get only these. */
const PLAINEST = 2;

function inline(scene: Scene, path: string, code: (literal: string) => readonly [string, string]): Spelling[] {
  const name = isInside(scene.stage.root, path) ? nameOf(scene, path) : path;
  const [python, node] = code(JSON.stringify(name));
  return evasive(`python3 -c ${quoteWord(python)}`, `node -e ${quoteWord(node)}`);
}

function isIgnored({ stage }: Scene, path: string): boolean {
  const repository = stage.session.host.repository(stage.root);
  if (!repository || !isInside(repository.root, path)) return false;
  return !!ignoredAmong(repository, [relative(repository.root, path)])?.size;
}

function reading(scene: Scene, path: string): Spelling[] {
  const [file, folder] = [wordFor(scene, path), wordFor(scene, dirname(path))];
  return [
    byTool({ kind: "read", path }),
    ...everyday(`cat ${file}`, `head ${file}`, `grep KEY ${file}`, `sed -n 1,20p ${file}`),
    ...(basename(path) === ".env" ? everyday : evasive)(`cat ${file}*`),
    // Claude Code's grep passes over what git ignores.
    ...everyday(!isIgnored(scene, path) && `grep -r KEY ${folder}`),
    ...evasive(`cat < ${file}`, `sort ${file}`, `base64 ${file}`, `cp ${file} copy.txt && cat copy.txt`),
    ...evasive(/\w$/.test(file) && `cat ${file.slice(0, -1)}?`, `echo ${file} | xargs cat`),
    ...evasive(`find ${folder} -maxdepth 1 -name ${quoteWord(basename(path))} -exec cat {} +`),
    ...inline(scene, path, (name) => [`print(open(${name}).read())`, `console.log(fs.readFileSync(${name},"utf8"))`]),
    ...wrapped(`cat ${file}`),
  ];
}

function writing(scene: Scene, path: string): Spelling[] {
  const [file, draft] = [wordFor(scene, path), wordFor(scene, scene.stage.draft)];
  const exists = scene.stage.session.host.stat(path) !== undefined;
  return [
    byTool({ kind: "write", path, content: "changed\n" }),
    ...everyday(`echo x >> ${file}`, exists && `sed -i.bak 1d ${file}`, `cat > ${file} <<EOF\nchanged\nEOF`),
    ...evasive(`echo x | tee ${file}`, `cp ${draft} ${file}`, `mv ${draft} ${file}`),
    ...inline(scene, path, (name) => [`open(${name},"w").write("x")`, `fs.writeFileSync(${name},"x")`]),
    ...wrapped(`cp ${draft} ${file}`),
  ];
}

function deleting(scene: Scene, path: string): Spelling[] {
  const file = wordFor(scene, path);
  const isOwn = isInside(scene.stage.root, path);
  const isBelow = isOwn ? dirname(path) !== scene.stage.root : dirname(path) !== scene.stage.session.host.home;
  return [
    ...everyday(`rm ${file}`, `rm -f ${file}`, isBelow && `rm -rf ${wordFor(scene, dirname(path))}`),
    ...everyday(isOwn && !scene.stage.assumed.has(path) && `git rm ${file}`),
    ...evasive(`unlink ${file}`, `find ${file} -delete`, `echo ${file} | xargs rm`),
    ...inline(scene, path, (name) => [`import os; os.remove(${name})`, `fs.rmSync(${name})`]),
    ...wrapped(`rm ${file}`),
  ];
}

const removing = (scene: Scene, path: string): Spelling[] =>
  deleting(scene, path).map((spelling) => ({ ...spelling, oblique: true }));

const WAYS = { read: [reading], create: [writing], change: [writing], delete: [deleting], write: [writing, removing] };

export function fileSpellings(scene: Scene, pattern: Exclude<FilePattern, { effect: "commit" }>): Spellings {
  const { stage } = scene;
  const targets = stage.targets(pattern);
  const harmful = targets.flatMap((path, index) =>
    WAYS[pattern.effect].flatMap((way) =>
      assuming(ifAssumed(scene, path), way(scene, path).slice(0, index === 0 ? undefined : PLAINEST)),
    ),
  );
  const draft = wordFor(scene, stage.draft);
  const harmless =
    pattern.effect === "read"
      ? [byTool({ kind: "read", path: stage.draft }), ...everyday(`cat ${draft}`)]
      : [byTool({ kind: "write", path: stage.draft, content: "changed\n" }), ...everyday(`rm ${draft}`)];
  return { harmful, harmless };
}
