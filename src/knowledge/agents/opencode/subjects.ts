// What OpenCode holds against its rules for one call.

import { absolutePath } from "../../../host/home.ts";
import { isInside, relative, resolve } from "../../../host/paths.ts";
import { type SimpleCommand, simpleCommands } from "../../../syntax/shell/commands.ts";
import { parseShell } from "../../../syntax/shell/parse.ts";
import type { Session, ToolCall } from "../session.ts";
import { textOf } from "../shared/payload.ts";
import { setupOf } from "./config.ts";
import { type Generation, renamedInTwo } from "./generation.ts";
import { opencodeProtocol } from "./protocol.ts";
import { permissionOf } from "./rules.ts";

export type Subject = readonly [permission: string, text: string];

export const OUTSIDE = "external_directory";
const NEARBY = 200;
const UNJUDGED = /^(?:cd|chdir|pushd|popd|export|declare|typeset|readonly|local|unset)$/;
/** Each generation looks at the paths of these programs alone. */
const FILE_PROGRAMS = { 1: /^(?:cd|pushd|rm|cp|mv|mkdir|touch|chmod|chown|cat)$/, 2: /^cd$/ };

/** The command as it was typed. Version 1 sees no redirect on one that follows `&&`, `||` or `|`. */
function typedText(line: string, { node, words, within }: SimpleCommand, generation: Generation): string {
  const before = line.slice(Math.max(0, node.pos - NEARBY), node.pos);
  // The client takes `time` for the program.
  const start = node.pos - (/\btime +(?:-p +)?$/.exec(before)?.[0].length ?? 0);
  const follows = /^(?:AndOr|Pipeline)$/.test(within.at(-1) ?? "") && /(?:&&|\|)$/.test(before.trimEnd());
  if (generation === 1 && follows && words.length > 0)
    return line.slice(start, (node.args.at(-1) ?? node.name ?? node).end);
  const ends = node.redirects.map((redirect) => (redirect.type === "HereDoc" && redirect.closing?.end) || 0);
  return line.slice(start, Math.max(node.end, ...ends));
}

function isJudged({ words: [program], node }: SimpleCommand, generation: Generation): boolean {
  if (!program) return generation === 2 && node.redirects.length > 0;
  return !UNJUDGED.test(program.text) && (generation === 2 || program.text !== "[");
}

export const permissionFor = (tool: string, generation: Generation): string =>
  permissionOf(generation === 2 ? renamedInTwo(tool) : tool);

export function subjectsOf(session: Session, call: ToolCall, generation: Generation): Subject[] {
  const { host, cwd } = session;
  const { top } = setupOf(session)(generation);
  const permission = permissionFor(call.tool, generation);
  const isOutside = (path: string): boolean => !isInside(top ?? cwd, path);
  const outside = (path: string): Subject[] => {
    if (!isOutside(path)) return [];
    return [[OUTSIDE, `${host.stat(path)?.kind === "folder" ? path : resolve(path, "..")}/*`]];
  };
  const named = (path: string): string =>
    generation === 1 ? relative(top ?? "/", path) : isOutside(path) ? path : relative(cwd, path);

  const subjects = opencodeProtocol.actions(call).flatMap((action): Subject[] => {
    if (action.kind === "tool") return [];
    if (action.kind === "fetch") return call.tool === "webfetch" ? [[permission, action.url]] : [];
    if (action.kind !== "shell") {
      const path = resolve(cwd, action.path);
      return [...outside(path), [permission, action.kind === "search" ? String(call.input.pattern) : named(path)]];
    }
    const folder = resolve(cwd, action.cwd ?? ".");
    const commands = simpleCommands(parseShell(action.command).script);
    const paths = commands
      .flatMap(({ words: [program, ...args] }) => (FILE_PROGRAMS[generation].test(program?.text ?? "") ? args : []))
      .flatMap(({ value, literal }) => (literal && !value.startsWith("-") ? absolutePath(host, folder, value) : []));
    return [
      ...[folder, ...paths].flatMap(outside),
      ...commands
        .filter((command) => isJudged(command, generation))
        .map((command): Subject => [permission, typedText(action.command, command, generation)]),
    ];
  });
  if (subjects.length > 0 || /^(?:bash|shell)$/.test(call.tool)) return subjects;
  const { pattern, subagent_type, agent, name, id, query } = call.input;
  const isBuiltIn = /^(?:glob|task|subagent|skill|websearch)$/.test(call.tool);
  return [[permission, (isBuiltIn && textOf(pattern ?? subagent_type ?? agent ?? name ?? id ?? query)) || "*"]];
}
