import { basename, dirname, relative, resolve } from "../../host/paths.ts";
import { absolute, realPath } from "../context.ts";
import { copy, destination, kindOf, link, makeFolder, move, read, remove, write } from "../files.ts";
import { flow, fromLines, type Result, SILENT, SUCCESS, unknownFlow } from "../flow.ts";
import { hooksAt } from "../git/file-changes.ts";
import { skipHooks } from "../git/hooks.ts";
import type { Call, Examples, Program } from "../program.ts";
import { callOf } from "../program.ts";
import { hole, isKnown } from "../unknown.ts";

const TRANSFER =
  "-t,--target-directory= -T,--no-target-directory -S,--suffix= -n,--no-clobber -i,--interactive -b,--backup? -u,--update?";

function keepBackup(call: Call, operand: string): void {
  const { disk } = call.world;
  const path = realPath(call, operand);
  disk.copy(path, path + (call.options.value("-S") ?? "~"));
}

/** Each source of cp, mv, ln or install, with where it lands. */
function transfers(call: Call): [string, string][] {
  const { options, operands } = call;
  const folder = options.value("-t");
  const target = folder === undefined ? (operands.at(-1) ?? "") : `${folder}/`;
  const landing = (source: string): string => {
    if (options.has("--parents")) return `${target}/${source}`;
    return options.has("-T") ? target : destination(call, source, operands.length > 2 ? `${target}/` : target);
  };
  const sources = folder === undefined ? operands.slice(0, -1) : operands;
  const pairs = sources.map((source): [string, string] => [source, landing(source)]);
  // Nobody answers the question of `-i`, unless something is piped in.
  const declines = options.has("-i") && !options.has("-f") && call.stdin === SILENT;
  const spares = options.has("-n") || declines || /^none/.test(options.value("-u") ?? "");
  const modified = (operand: string): number => call.world.host.stat(absolute(call, operand))?.modified ?? Number.NaN;
  const isNewer = (source: string, to: string): boolean =>
    options.has("-u") &&
    options.value("-u") !== "all" &&
    kindOf(call, to) === "file" &&
    modified(to) >= modified(source);
  const made = pairs.filter(([source, to]) => !kindOf(call, to) || !(spares || isNewer(source, to)));
  if ((options.has("-b") || options.value("-S")) && !/^(none|off)$/.test(options.value("-b") ?? ""))
    for (const [, to] of made) if (kindOf(call, to) === "file") keepBackup(call, to);
  return made;
}

function makeLinks(call: Call): void {
  const [only = ""] = call.operands;
  const replaces =
    call.options.has("--no-dereference") &&
    call.operands.length === 2 &&
    call.world.disk.linkTarget(resolve(absolute(call, call.operands[1] ?? ""))) !== undefined;
  const pairs = call.operands.length === 1 ? [[only, basename(only)]] : replaces ? [call.operands] : transfers(call);
  for (const [source = "", name = ""] of pairs) {
    if (kindOf(call, name) && !call.options.has("-f")) continue;
    link(call, call.options.has("-s") && !call.options.has("-r") ? source : absolute(call, source), name);
  }
}

function list(call: Call): Result {
  const { options, world } = call;
  const operands = call.operands.length > 0 ? call.operands : ["."];
  if (options.has("-l", "-R", "-s", "-i") || !operands.every((operand) => isKnown(absolute(call, operand))))
    return unknownFlow("ls");
  const named = operands.map((operand) => [operand, kindOf(call, operand)] as const);
  return flow(() => {
    const names = named.flatMap(([operand, kind]) => {
      if (kind !== "folder" || options.has("-d")) return kind ? [operand] : [];
      const entries = world.disk.list(absolute(call, operand)).map(({ name }) => name);
      return options.has("-a", "-A") ? entries : entries.filter((name) => !name.startsWith("."));
    });
    return fromLines(options.has("-r") !== options.has("-t") ? names.reverse() : names);
  });
}

function changeMode(call: Call): void {
  const [mode = "", ...files] = call.args.filter((arg) => !/^(-[Rvfc]+|--.*)$/.test(arg));
  const stopsRunning = /^[0-7]+$/.test(mode)
    ? Number(mode.padStart(3, "0").at(-3)) % 2 === 0
    : /(^|,)[ugoa]*(-[rw]*x|=[rw]*($|,))/.test(mode) && !/^[go]+[-=][rwx]*$/.test(mode);
  for (const file of stopsRunning ? files : []) {
    const [hook] = hooksAt(call, realPath(call, file));
    if (hook) skipHooks(call, `makes ${basename(hook)} not executable`);
  }
}

const eachOperand =
  (act: (call: Call, operand: string) => void) =>
  (call: Call): void => {
    for (const operand of call.operands) act(call, operand);
  };

const printed =
  (compute: (call: Call, operand: string) => string) =>
  (call: Call): Result => ({
    ...flow(fromLines(call.operands.map((operand) => compute(call, operand))), call.carried),
    ok: true,
  });

export const fileTools: readonly Program[] = [
  {
    names: "rm grm",
    options: "-r,-R,--recursive -f,--force",
    abbreviates: true,
    run: eachOperand((call, operand) => remove(call, operand, { recursive: call.options.has("-r") })),
  },
  { names: "unlink", run: eachOperand(remove) },
  { names: "rimraf del-cli srm", operands: ["delete"] },
  {
    names: "trash trash-put",
    run: eachOperand((call, operand) => remove(call, operand, { recursive: true, isAccountedFor: true })),
  },
  {
    names: "rmdir",
    run: eachOperand((call, operand) => {
      if (call.world.disk.list(absolute(call, operand)).length === 0) remove(call, operand, { recursive: true });
    }),
  },
  {
    names: "shred",
    options: "-n,--iterations= -s,--size= -u,--remove?",
    run: eachOperand((call, operand) => (call.options.has("-u") ? remove(call, operand) : write(call, operand))),
  },
  {
    names: "cp gcp ditto",
    options: `${TRANSFER} -r,-R,--recursive,-a,--archive`,
    run(given) {
      // BSD's `-S` takes no suffix.
      const isBsd = given.operands.length === 1 && given.args.includes("-S");
      const call = isBsd ? callOf(given, given.name, given.args, { options: "-r,-R,-a" }) : given;
      for (const [source, target] of transfers(call))
        copy(call, source, target, { recursive: call.options.has("-r") || call.name === "ditto" });
    },
  },
  {
    names: "install",
    options: `${TRANSFER} -m,--mode= -o,--owner= -g,--group= -d,--directory`,
    run(call) {
      if (call.options.has("-d")) eachOperand(makeFolder)(call);
      else for (const [source, target] of transfers(call)) copy(call, source, target);
    },
  },
  {
    names: "mv gmv",
    options: TRANSFER,
    run(call) {
      for (const [source, target] of transfers(call)) move(call, source, target);
    },
  },
  {
    names: "ln link",
    options: "-t,--target-directory= -T -s,--symbolic -f,--force -r,--relative -n,--no-dereference",
    run: makeLinks,
  },
  { names: "rename", operands: ["none", "edit"], unless: "-n" },
  {
    names: "mkdir",
    options: "-m,--mode=",
    run(call) {
      eachOperand(makeFolder)(call);
      return call.options.has("-p") ? SUCCESS : undefined;
    },
  },
  {
    names: "touch",
    options: "-d,--date= -r,--reference= -t= -c,--no-create",
    run: eachOperand((call, operand) => {
      if (!kindOf(call, operand) && !call.options.has("-c") && isKnown(absolute(call, operand)))
        write(call, operand, flow(""));
    }),
  },
  {
    names: "truncate fallocate",
    options: "-s,--size= -r,--reference= -l=",
    run: eachOperand((call, operand) => {
      const size = call.options.value("-s") ?? "";
      write(call, operand, size === "0" ? flow("") : undefined, {
        edits: call.name === "fallocate" || /^[+>%]|^-\d$/.test(size),
      });
    }),
  },
  {
    names: "tee sponge",
    options: "-a,--append",
    run(call) {
      const how = { append: call.options.has("-a"), truncates: call.name === "tee" };
      for (const operand of call.operands) write(call, operand, call.stdin, how);
      return call.name === "tee" || call.operands.length === 0 ? call.stdin : undefined;
    },
  },
  {
    names: "dd",
    run(call) {
      const value = (key: string): string | undefined =>
        call.args.findLast((arg) => arg.startsWith(key))?.slice(key.length);
      const [content, output] = [read(call, value("if=") ?? "-"), value("of=")];
      return output === undefined
        ? content
        : write(call, output, content, { append: value("oflag=")?.includes("append") });
    },
  },
  {
    names: "mktemp",
    options: "-d,--directory -p= --tmpdir? --suffix=",
    run(call) {
      const [template = ""] = call.operands;
      const isOwn = template.includes("/") || (template !== "" && !call.options.has("-t", "-p", "--tmpdir"));
      const name = `${(template || "tmp.").replace(/X+/, "")}new${call.world.steps}`;
      const path = absolute(call, isOwn ? name : `${call.options.value("-p", "--tmpdir") ?? "/tmp"}/${name}`);
      if (isKnown(path))
        call.world.disk.set(
          call.world.disk.real(path),
          call.options.has("-d") ? { kind: "folder" } : { kind: "file", content: flow("") },
        );
      return { ...flow(`${path}\n`), ok: true };
    },
  },
  { names: "chmod", run: changeMode },
  { names: "ls", options: "-a,--all -A,--almost-all -d,--directory -I,--ignore=", run: list },
  {
    names: "dirname",
    run: printed((_, operand) => (/^[^/]+$/.test(operand) && !isKnown(operand) ? hole("a folder") : dirname(operand))),
  },
  {
    names: "basename",
    options: "-s,--suffix=",
    run: (call) =>
      printed((_, operand) => basename(operand, call.options.value("-s") ?? call.operands[1]))({
        ...call,
        operands: call.operands.slice(0, 1),
      }),
  },
  {
    names: "realpath readlink greadlink",
    options: "--relative-to=",
    run: printed((call, operand) => {
      const [path, base] = [absolute(call, operand), call.options.value("--relative-to")];
      if (!isKnown(path)) return path;
      return base === undefined
        ? call.world.disk.real(path)
        : relative(resolve(absolute(call, base)), call.world.disk.real(path));
    }),
  },
  {
    names: "stat gstat",
    options: "-f,-c,--format= -t=",
    run: (call) =>
      /^%n$/i.test(call.options.value("-f") ?? "") ? flow(fromLines(call.operands)) : unknownFlow("stat"),
  },
  { names: "chown chgrp file du df tree exa eza lsd lsattr getfacl xattr sync mkfifo namei", inert: true },
];

export const examples: Examples = {
  "cp .env notes.txt": ["read .env", "create notes.txt"],
  "cp -t docs a.md b.md": ["read a.md", "create docs/a.md", "read b.md", "create docs/b.md"],
  "cp -S .env a.md b.md": ["read a.md", "change b.md"],
  'cp a.md "$OUT"': ["read a.md", "write <unresolved $OUT>"],
  "cp -n a.md b.md": [],
  "mv docs manual": ["read docs/**", "write manual/**", "delete docs/**"],
  "rm docs": [],
  "ln -s docs d && rm d/c.md d": ["create d", "delete docs/c.md"],
  "echo x | tee -a b.md": ["change b.md"],
  'rm -r "$(mktemp -d)"': [],
  "touch b.md": [],
};
