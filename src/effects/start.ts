import { lazy } from "../host/lazy.ts";
import { basename, extname, relative } from "../host/paths.ts";
import { gitignoreMatcher } from "../syntax/formats/gitignore.ts";
import { absolute, type Context, deeper, realPath, reveal } from "./context.ts";
import { edit, kindOf, type Reach, read, remove, write } from "./files.ts";
import { type Flow, isDownload, joined, originsOf, type Result, SILENT, unknownFlow } from "./flow.ts";
import { globbed } from "./interpreter/glob.ts";
import { contact } from "./network.ts";
import type { Call, Program, Role } from "./program.ts";
import { callOf } from "./program.ts";
import { isFollowedExactly, programNamed } from "./programs/index.ts";
import { runScript } from "./programs/shells.ts";
import { emitRun } from "./run-effect.ts";
import { withoutSecrets } from "./secrets.ts";
import { builtInTools, describedTools, isLauncher, operate } from "./systems/index.ts";
import { isKnown } from "./unknown.ts";
import { isInstalledOrBuilt, MAX_SCRIPT_LENGTH } from "./unread.ts";

/** Installed programs and generated launchers are known by name, not read. */
const INSTALLED =
  /^\/(usr|s?bin|opt\/homebrew|nix|snap)\/|\/(node_modules|\.?venv|vendor|\.nvm|\.cargo|\.pyenv|\.asdf)\/|\/(gradlew|mvnw|configure)$/;

function reachOf(call: Call, { extensions, ignoreFile }: Program): Reach {
  const { cwd } = call.shell;
  const ignored = lazy(() =>
    gitignoreMatcher((ignoreFile && call.world.disk.text(`${cwd}/${ignoreFile}`)?.split(/\r?\n/)) || []),
  );
  const fits = (path: string): boolean => extensions?.split(/\s+/).includes(extname(path).slice(1)) ?? true;
  return { keeps: (path) => fits(path) && !ignored()(relative(cwd, path)) };
}

function apply(call: Call, program: Program, role: Role | undefined, operand: string): Flow {
  if (role === "show") return read(call, operand);
  if (role === "send") reveal(call, read(call, operand, { recursive: true }));
  if (role === "write" && operand !== "-") write(call, operand);
  if (role === "delete") for (const path of globbed(call, operand)) remove(call, path, { recursive: true });
  if (role === "edit")
    for (const path of globbed(call, operand))
      if (kindOf(call, path)) edit(call, path, undefined, reachOf(call, program));
  if (role === "contact") return contact(call, operand);
  return SILENT;
}

function rolesHold({ options, operands }: Call, { when, unless }: Program): boolean {
  const any = (words: string): boolean => words.split(" ").some((word) => options.has(word) || operands[0] === word);
  return (when === undefined || any(when)) && (unless === undefined || !any(unless));
}

function runProgram(call: Call, program: Program): Result {
  const roles = program.operands && rolesHold(call, program) ? program.operands : undefined;
  const shown = [
    ...Object.entries(program.values ?? {}).flatMap(([name, role]) =>
      call.options.values(name).map((value) => apply(call, program, role, value)),
    ),
    ...(roles ? call.operands.map((operand, i) => apply(call, program, roles[i] ?? roles.at(-1), operand)) : []),
  ];

  const input = roles?.includes("show") ? call.stdin.origins : withoutSecrets(call.stdin.origins);
  if (!program.run) return unknownFlow(call.name, program.inert ? [] : originsOf([{ origins: input }, ...shown]));
  const result = program.run(call) ?? SILENT;
  return { ...joined([...shown, result]), ok: result.ok };
}

/** The script that a command names, unless it is an installed program. */
function scriptNamed(context: Context, word: string): string | undefined {
  const path = context.shell.variables.get("PATH")?.values[0];
  const candidates = word.includes("/") ? [word] : (path?.split(":").map((folder) => `${folder}/${word}`) ?? []);
  const found = candidates.find((candidate) => kindOf(context, candidate) === "file");
  const real = found && realPath(context, found);
  const inProject = real?.startsWith(`${context.world.start}/`)
    ? real.slice(context.world.start.length).replace(/^\/s?bin\//, "/")
    : real;
  return inProject && !INSTALLED.test(inProject) ? found : undefined;
}

/** Starts a program: one with an entry, a script, or one that is not known. */
export function start(outer: Context, [typed, ...args]: readonly string[]): Result {
  if (typed === undefined) return SILENT;
  const { system } = outer.world.host;
  const word = system === "windows" ? typed.replaceAll("\\", "/") : typed;
  const context = deeper(outer, "program");
  const { world, carried } = context;
  const script = scriptNamed(context, word);
  const linked = word.includes("/") && isKnown(word) && !programNamed(basename(word)) && kindOf(context, word);
  const spelled = word.includes(".") ? basename(word).replace(/\.(exe|cmd)$/i, "") : basename(word);
  // On Windows and macOS, `RM` starts `rm`.
  const name = system && isKnown(spelled) && !programNamed(spelled) ? spelled.toLowerCase() : spelled;
  // Git's own folder holds each subcommand as a program.
  if (!script && word.includes("/git-core/") && /\/git-core\/git-[^/]+$/.test(word))
    return start(context, ["git", name.slice(4), ...args]);
  const byName = programNamed(name) ?? (linked ? programNamed(basename(realPath(context, word))) : undefined);
  const program = script ? undefined : byName;
  const call = callOf(context, name, args, program);
  const followed = script !== undefined && isFollowable(call, script);
  const described = describedTools(call);
  const isModelled = byName !== undefined || described.length > 0;
  const tools = [...described, ...(followed && !isLauncher(name) ? [] : builtInTools(call))];
  if (script)
    emitRun(call, byName?.tasks && byName, {
      known: followed || isModelled,
      downloaded: isDownload(read(call, script)),
    });
  else emitRun(call, program, { known: isModelled, downloaded: !isKnown(word) && isDownload({ origins: carried }) });
  const shown = tools.length > 0 ? operate(call, tools) : [];
  const result =
    script && followed
      ? runScript(call, script, args)
      : byName
        ? runProgram(script ? callOf(call, name, args, byName) : call, byName)
        : unknownFlow(name, withoutSecrets(context.stdin.origins));
  if (!followed && (!byName || !isFollowedExactly(byName))) world.disk.unsure = true;
  return shown.length > 0 ? { ...result, origins: [...result.origins, ...shown] } : result;
}

function isFollowable(context: Context, script: string): boolean {
  const path = absolute(context, script);
  const isLarge = (context.world.host.stat(path)?.size ?? 0) > MAX_SCRIPT_LENGTH;
  if (isLarge && isInstalledOrBuilt(context, context.world.disk.real(path))) return false;
  const text = context.world.disk.text(path) ?? "";
  return !text.includes("\0") && isKnown(text.charAt(0));
}
