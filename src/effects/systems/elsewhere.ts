import { emptyHost } from "../../host/memory.ts";
import { assign, type Context, emit } from "../context.ts";
import type { Effect, OperateEffect, RunEffect, System, Targets } from "../effect.ts";
import type { Origin } from "../flow.ts";
import { start } from "../follow.ts";
import { withoutSecrets } from "../secrets.ts";
import { machineOperation } from "./system-files.ts";
import { isLoopback } from "./targets.ts";
import type { InnerCommand } from "./tool.ts";

const HOME = "/home/elsewhere";
/** Where images keep what they must not lose. */
const DATA = /^\/(var\/lib\/(postgres|mysql|maria|mongo|redis|clickhouse|elastic)|(data|bitnami)(\/|$))/;
const SCRATCH =
  /^\/(var\/)?tmp\/|\/(node_modules|dist|build|\.?cache|tmp|__pycache__|\.next)(\/|$)|\.(log|pid|lock|tmp|pyc)$/;

type Operation = Omit<OperateEffect, "targets"> & Partial<OperateEffect>;

/** We cannot read a script or a task on the other system, so running one counts as a change. */
const runsUnseenCode = ({ known, program, operands, options }: RunEffect): boolean =>
  !known ||
  (/^(node|python3?|ruby|php|(ba)?sh|npm|yarn|pnpm|make)$/.test(program) &&
    operands.length > 0 &&
    !options.some((option) => /^-[ce]$/.test(option)));

/** What an effect inside a container or on a server means from outside. */
function seenFromOutside(effect: Effect, on: System, { isFresh }: InnerCommand): Operation | undefined {
  const isServer = on === "machine" || on === "cloud";
  if (effect.kind === "operate") {
    if (effect.on !== "machine") return effect;
    if (!isServer) return undefined;
    // On a server, restarting a service reaches its users.
    return effect.does === "change" ? { ...effect, to: effect.to ?? "deploy" } : effect;
  }
  if (!isFresh && effect.kind === "run" && runsUnseenCode(effect))
    return { kind: "operate", on, does: "change", command: effect.program };
  if (isFresh || (effect.kind !== "write" && effect.kind !== "delete")) return undefined;
  const onSystemFile = isServer ? machineOperation(effect, HOME) : undefined;
  if (onSystemFile) return onSystemFile;
  const loses = effect.kind === "delete" && (isServer ? !SCRATCH.test(effect.path) : DATA.test(effect.path));
  const command = `${effect.kind} ${effect.path.replace(HOME, "~")}`;
  return { kind: "operate", on, does: loses ? "destroy" : "change", command };
}

/** Merges the targets of both commands. For the inner one, `localhost` is the container or server that it runs in. */
function within(outer: Targets, inner: Targets | undefined): Targets {
  const staysInside = !inner || inner.hosts.length === 0;
  const names = [
    ...outer.names.filter((name) => staysInside || !isLoopback(name)),
    ...(inner?.names.filter((name) => !isLoopback(name)) ?? []),
  ];
  return { names, hosts: outer.hosts, unknown: outer.unknown ?? inner?.unknown };
}

/** Follows a command that runs in a container or on another machine, whose files and variables we cannot see. */
export function followElsewhere(context: Context, on: System, entry: InnerCommand, targets: () => Targets): Origin[] {
  const outer = context.world;
  const world = outer.interpreter.newWorld({ ...emptyHost, home: HOME }, HOME, outer.tools);
  Object.assign(world, { steps: outer.steps, work: outer.work });
  world.disk.unsure = true;
  const shell = { ...context.shell, cwd: HOME, variables: new Map(), functions: new Map() };
  const inner = { ...context, world, shell };
  for (const [name = "", value] of entry.variables?.map((pair) => pair.split(/=(.*)/s)) ?? [])
    if (value !== undefined) assign(inner, name, [value], { exported: true });
  const { origins } = start(inner, entry.command);
  Object.assign(outer, { steps: world.steps, work: world.work });
  for (const effect of world.effects) {
    if (effect.kind === "run" || effect.kind === "secret") outer.effects.add(effect);
    const operation = seenFromOutside(effect, on, entry);
    if (operation)
      emit(
        { ...context, chain: effect.chain },
        { ...operation, targets: () => within(targets(), operation.targets?.()) },
      );
  }
  return entry.isFresh ? withoutSecrets(origins) : [...origins];
}
