import { type Host, readText } from "../../../host/host.ts";
import { dirname, join, relative } from "../../../host/paths.ts";
import { plainText } from "../../../host/text.ts";
import { agents } from "../../../knowledge/agents/all.ts";
import type { ContextFile } from "../../../knowledge/agents/context.ts";
import type { Session } from "../../../knowledge/agents/session.ts";
import type { Masker } from "../../../syntax/formats/secrets.ts";
import { tokensIn } from "../../../syntax/formats/tokens.ts";
import { fileThatBrings } from "../model/loaded.ts";
import { costKey, type HeldFile, type Snapshot } from "../snapshot/snapshot.ts";

/** The keys of front matter that decide when a file loads, each with the lines that go on from it. */
const LOADING_KEY =
  /^(?:paths|globs|applyTo|alwaysApply|excludeAgent|name|disable-model-invocation):.*(?:\n[ \t-].*)*/gm;

function outlineOf(host: Host, path: string, imports: readonly string[]): string {
  const head = plainText(readText(host, path) ?? "").match(/^---\n(.*?)\n---/s)?.[1] ?? "";
  const keys = [...(head.match(LOADING_KEY) ?? []), ...(/^description:/m.test(head) ? ["description: Withheld."] : [])];
  const body = [
    `Withheld: ${path}`,
    ...imports.map((file) => `@./${relative(dirname(path), file).replaceAll(" ", "\\ ")}`),
  ];
  return `${keys.length > 0 ? `---\n${keys.join("\n")}\n---\n` : ""}${body.join("\n\n")}\n`;
}

/** Token counts and outlines of masked or withheld files, so that the page's totals match those of `cerrojo context`. */
export function costsOf(
  session: Session,
  touch: readonly string[],
  { root, files }: { readonly root: string; files(): readonly string[] | undefined },
  held: ReadonlyMap<string, HeldFile>,
  masker: Masker,
): Pick<Snapshot, "outlines" | "costs"> {
  const { host } = session;
  const realOf = (path: string): string => host.realPath(path) ?? path;
  function heldText(path: string): string | undefined {
    const file = held.get(realOf(path));
    return file && "size" in file ? file.text : undefined;
  }
  const isAltered = (path: string): boolean => heldText(path) !== readText(host, path);
  const costs = new Map<string, number>();
  const all: ContextFile[] = [];
  for (const agent of agents) {
    const waiting = agent
      .context(session, { touch })
      .skipped.filter((one) => one.reason === "waiting" && isAltered(one.path));
    const paths = waiting.length > 0 ? (files() ?? []).map((file) => join(root, file)) : [];
    const more = waiting.flatMap(({ path }) => fileThatBrings(agent, session, path, paths) ?? []);
    const { start, listed, onDemand } = agent.context(session, { touch: [...touch, ...more] });
    for (const file of [...start, ...listed, ...onDemand]) {
      all.push(file);
      if (isAltered(file.path)) costs.set(costKey(agent.name, file.path), tokensIn(file.text));
    }
  }
  const withheld = new Set(
    all.map(({ path }) => realOf(path)).filter((path) => held.has(path) && heldText(path) === undefined),
  );
  const importsOf = (path: string): string[] => [
    ...new Set(all.flatMap((one) => (one.importedAt && realOf(one.importedAt.file) === path ? one.path : []))),
  ];
  return {
    costs: [...costs],
    outlines: [...withheld].map((path) => [path, masker.text(outlineOf(host, path, importsOf(path)))]),
  };
}
