import { type Host, readText } from "../../host/host.ts";
import { basename, dirname, isInside, resolve } from "../../host/paths.ts";
import type { Agent } from "../../knowledge/agents/agent.ts";
import type { ContextFile } from "../../knowledge/agents/context.ts";
import { tokensIn } from "../../syntax/formats/tokens.ts";
import type { Listener } from "./conversation.ts";
import type { UnusedFile } from "./result.ts";

const MAX_TOUCHED = 2000;

/** The names under which a client may record a skill, a command or a subagent. */
const namesOf = ({ path, text }: ContextFile): string[] => [
  basename(path) === "SKILL.md" ? basename(dirname(path)) : basename(path).replace(/\.\w+$/, ""),
  /^- (\S+): /.exec(text)?.[1] ?? path,
];

/** Finds the project's skills, subagents and scoped rules that no conversation used. */
export function unusedFinder(host: Host, root: string) {
  const [used, touched, agents] = [new Set<string>(), new Set<string>(), new Set<Agent>()];
  const inProject = (path: string): string => path.replace(/\/(?:\.\w+\/worktrees|\.worktrees)\/[^/]+/, "");
  return {
    used(nameOrPath) {
      used.add(inProject(nameOrPath));
    },
    exchange({ actions, cwd, conversation }) {
      agents.add(conversation.agent);
      for (const action of actions) {
        // Some agents load a skill by reading its file.
        if (action.kind === "shell" && action.command.includes("SKILL.md"))
          for (const [, name = ""] of action.command.matchAll(/([^\s/]+)\/SKILL\.md/g)) used.add(name);
        if (action.kind === "read" || action.kind === "write") touched.add(inProject(resolve(cwd, action.path)));
      }
    },
    result(): UnusedFile[] {
      // Rules are scoped by folder and extension, so one file of each kind stands for the rest.
      const kinds = new Map([...touched].map((path) => [path.replace(/[^/.]+(?=\.[^/]*$)/, ""), path]));
      const touch = [...(touched.size > MAX_TOUCHED ? kinds.values() : touched)].filter((path) => isInside(root, path));
      const contexts = [...agents].map((agent) => agent.context({ host, cwd: root }, { touch }));
      const loaded = new Set(
        contexts.flatMap(({ start, onDemand }) => [...start, ...onDemand].map(({ path }) => path)),
      );
      const unused = contexts.flatMap(({ listed, skipped }): UnusedFile[] => [
        ...listed
          .filter((file) => !namesOf(file).some((name) => used.has(name)) && !touched.has(file.path))
          .map(({ kind, path, text }) => ({
            kind: kind === "subagent" ? kind : ("skill" as const),
            path,
            tokens: tokensIn(text),
          })),
        ...skipped
          .filter(({ reason, isExtension, path }) => reason === "waiting" && !isExtension && !loaded.has(path))
          .map(({ path }) => ({ kind: "rule" as const, path, tokens: tokensIn(readText(host, path) ?? "") })),
      ]);
      const own = unused.filter(({ path }) => isInside(root, path) && !used.has(path));
      return [...new Map(own.map((file) => [file.path, file])).values()].sort((a, b) => b.tokens - a.tokens);
    },
  } satisfies Listener & Record<string, unknown>;
}
