import { Arguments } from "../../syntax/shell/arguments.ts";
import { assign, type Context, inFolder, subshell } from "../context.ts";
import { read } from "../files.ts";
import { flow, joined, linesOf, type Result, SILENT, unknownFlow } from "../flow.ts";
import { entryFor, start } from "../follow.ts";
import { assignWords } from "../interpreter/command.ts";
import { forEachItem } from "../interpreter/loops.ts";
import { withEnvFiles } from "../interpreter/script-files.ts";
import { runShell } from "../interpreter/scripts.ts";
import type { Call, Examples, Program } from "../program.ts";
import { noticeInteractive } from "../run-effect.ts";
import { isWhollyUnknown } from "../unknown.ts";
import { dumpVariables, printEnvironment, unescaped } from "./builtins.ts";

/** Starts the command that follows any `NAME=value` words. */
function startWith(context: Context, words: readonly string[]): Result {
  const inner = subshell(context);
  const rest = assignWords(inner, words);
  // In `env $(cat settings) program`, the unknown first word holds variables, and is not the program.
  const command =
    rest.length > 1 && isWhollyUnknown(rest[0] ?? "")
      ? assignWords(inner, [`SETTINGS=${rest[0]}`, ...rest.slice(1)])
      : rest;
  return command.length > 0
    ? start({ ...inner, carried: inner.carried.filter(({ kind }) => kind !== "file" || rest === words) }, command)
    : printEnvironment(inner);
}

function itemsOf({ options }: Call, text: string, byLine: boolean): string[] {
  const delimiter = options.has("-0") ? "\0" : unescaped(options.value("-d") ?? "");
  if (delimiter) return text.split(delimiter).filter(Boolean);
  if (byLine)
    return linesOf(text)
      .map((line) => line.trim())
      .filter(Boolean);
  return (text.match(/(?:"[^"\n]*"|'[^'\n]*'|\\.|\S)+/g) ?? []).map((item) => item.replace(/["']|\\(.)/g, "$1"));
}

function xargs(call: Call): Result {
  const { options } = call;
  const command = call.operands.length > 0 ? call.operands : ["echo"];
  const input = read(call, options.value("-a") ?? "-");
  const inner = { ...call, stdin: SILENT, carried: [...call.carried, ...input.origins] };
  const marker = options.value("-I", "-i") ?? (options.has("-i") ? "{}" : undefined);
  // Working out a long list is costly, and more operands change nothing for an inert program.
  if (marker === undefined && entryFor(call, command[0] ?? "")?.inert) return start(inner, command);
  // BSD's `-J` puts all the items where its marker stands.
  const place = command.indexOf(options.value("-J") ?? "\0");
  if (place !== -1) return start(inner, command.toSpliced(place, 1, ...itemsOf(call, input.text(), false)));
  const items = itemsOf(call, input.text(), marker !== undefined);
  if (marker === undefined && options.value("-n", "-L") !== "1")
    return items.length === 0 && options.has("-r") ? SILENT : start(inner, [...command, ...items]);
  return forEachItem(call, items, (item) =>
    start(inner, marker ? command.map((word) => word.split(marker).join(item)) : [...command, item]),
  );
}

function parallel(call: Call): Result {
  const split = call.operands.indexOf(":::");
  const command = (split === -1 ? call.operands : call.operands.slice(0, split)).join(" ");
  const items = split === -1 ? linesOf(call.stdin.text()) : call.operands.slice(split + 1);
  const template = command.includes("{}") ? command : `${command} {}`;
  return forEachItem(call, items, (item) => runShell({ ...call, stdin: SILENT }, template.split("{}").join(item)));
}

/** A program that starts the command that follows its options and `skipped` operands. */
export const wrapper = (names: string, options = "", skipped = 0): Program => ({
  names,
  options,
  optionsFirst: true,
  run: (call) => start(call, call.operands.slice(skipped)),
});

/** A program whose subcommand `verb` starts the command that follows its options. */
function runner(names: string, verb: string, options: string): Program {
  const grammar = { options, optionsFirst: true };
  return {
    ...grammar,
    names,
    run(call) {
      const [first, ...rest] = call.operands;
      if (first !== verb) return unknownFlow(call.name);
      const inner = new Arguments(rest, grammar);
      return start(inFolder(call, inner.value("--cwd")), inner.operands);
    },
  };
}

/** `mise exec node@20 -- COMMAND` */
function mise(call: Call): Result {
  const { options, operands } = call;
  if (!/^(exec|x)$/.test(operands[0] ?? "")) return unknownFlow("mise");
  const inner = inFolder(call, options.value("-C"));
  return options.has("-c")
    ? runShell(inner, options.value("-c") ?? "")
    : start(inner, operands.slice(options.dashes ?? 1));
}

const TMUX = "-t= -s= -n= -c= -e= -x= -y= -F= -L= -S= -f=";

function tmux(call: Call): Result {
  const commands = call.operands.join("\0").split("\0;\0");
  for (const [verb = "", ...rest] of commands.map((command) => command.split("\0"))) {
    const { operands } = new Arguments(rest, { options: TMUX, optionsFirst: true });
    if (/^send(-keys)?$/.test(verb)) {
      const keys = operands.map((key) => (/^(Enter|C-[mjc])$/.test(key) ? "\n" : key === "Space" ? " " : key)).join("");
      // The keys may be meant for any program, so only a line that starts with a known one is followed.
      if (entryFor(call, keys.trim().split(/\s/, 1)[0] ?? "")) runShell(call, keys);
    } else if (/^(new(-session|-window|w)?|split(-window|w)|respawn-\w+|run(-shell)?)$/.test(verb)) {
      if (operands.length === 1) runShell(call, operands[0] ?? "");
      else start(call, operands);
    }
  }
  return unknownFlow("tmux");
}

/** `aws-vault exec PROFILE -- COMMAND` */
function withAwsProfile(call: Call): Result {
  const [verb, ...rest] = call.operands;
  if (verb !== "exec" || rest.length < 2) return unknownFlow(call.name);
  const at = call.args.indexOf(rest[1] ?? "", call.args.indexOf(rest[0] ?? "") + 1);
  return startWith(call, [`AWS_VAULT=${rest[0]}`, `AWS_PROFILE=${rest[0]}`, ...call.args.slice(at)]);
}

export const wrappers: readonly Program[] = [
  {
    names: "env",
    options: "-u,--unset= -C,--chdir= -S,--split-string=",
    optionsFirst: true,
    run(call) {
      const inner = subshell(inFolder(call, call.options.value("-C")));
      for (const name of call.options.values("-u")) assign(inner, name, []);
      const split = call.options.value("-S");
      if (split !== undefined) return runShell(inner, [split, ...call.operands].join(" "));
      return startWith(inner, call.operands.slice(call.operands[0] === "-" ? 1 : 0));
    },
  },
  {
    names: "sudo doas",
    options: "-u,--user= -g,--group= -D,--chdir= -p= -C= -h= -T=",
    optionsFirst: true,
    run: (call) =>
      call.operands.length > 0
        ? startWith(inFolder(call, call.options.value("-D")), call.operands)
        : call.options.has("-s", "-i")
          ? start(call, ["sh"])
          : SILENT,
  },
  { names: "tmux", options: TMUX, optionsFirst: true, run: tmux },
  {
    names: "screen",
    options: "-S= -p= -c= -t= -X=",
    optionsFirst: true,
    run: (call) => (call.options.has("-X", "-r", "-x", "-ls") ? unknownFlow("screen") : start(call, call.operands)),
  },
  {
    names: "systemd-run",
    options:
      "-u,--unit= -p,--property= -E,--setenv= --uid= --gid= --description= --slice= --working-directory= --on-active= --on-calendar=",
    optionsFirst: true,
    run: (call) =>
      startWith(inFolder(call, call.options.value("--working-directory")), [
        ...call.options.values("-E"),
        ...call.operands,
      ]),
  },
  { names: "at batch", options: "-q= -t=", run: (call) => (call.stdin === SILENT ? SILENT : start(call, ["sh"])) },
  { names: "aws-vault", options: "-d,--duration= --region= -t,--mfa-token= --backend= --prompt=", run: withAwsProfile },
  {
    names: "chamber saml2aws teller",
    run: (call) =>
      call.options.dashes === undefined
        ? unknownFlow(call.name)
        : start(call, call.operands.slice(call.options.dashes)),
  },
  wrapper("sshpass pkexec proxychains proxychains4 torsocks run0 winpty", "-p= -f= -u,--user="),
  wrapper("gosu su-exec envchain taskset chrt", "", 1),
  { names: "cross-env", optionsFirst: true, run: (call) => startWith(call, call.operands) },
  {
    names: "command builtin",
    optionsFirst: true,
    run: (call) => (call.options.has("-v", "-V") ? flow(`${call.operands[0]}\n`) : start(call, call.operands)),
  },
  { names: "which", run: ({ operands }) => flow(`${operands.join("\n")}\n`) },
  wrapper("exec", "-a="),
  wrapper("nohup setsid busybox toybox shx unbuffer chronic noglob nocorrect corepack xvfb-run eatmydata rtk"),
  wrapper("nice ionice", "-n,--adjustment= -c,--class="),
  wrapper("caffeinate", "-t= -w="),
  wrapper("time", "-f,--format= -o,--output="),
  wrapper("stdbuf strace ltrace", "-i= -o= -e= -s= -p="),
  wrapper("timeout gtimeout", "-s,--signal= -k,--kill-after=", 1),
  {
    names: "flock",
    options: "-w,--timeout= -E= -c,--command=",
    optionsFirst: true,
    run: (call) =>
      /^(-c|--command)$/.test(call.operands[1] ?? "")
        ? runShell(call, call.operands[2] ?? "")
        : start(call, call.operands.slice(1)),
  },
  {
    names: "su runuser script nix-shell",
    options: "-c,--command,--run= -s,--shell= -u,--user=",
    run(call) {
      if (call.name === "runuser" && call.options.has("-u")) return start(call, call.operands);
      // BSD's form is `script FILE COMMAND…`.
      if (call.name === "script" && call.operands.length > 1)
        return start(call, new Arguments(call.args, { optionsFirst: true }).operands.slice(1));
      if (!call.options.has("-c", "-u", "-h", "-V", "--help", "--version")) noticeInteractive(call);
      return runShell(call, call.options.value("-c") ?? "");
    },
  },
  {
    names: "watch",
    options: "-n,--interval= -d?",
    optionsFirst: true,
    run: (call) => runShell(call, call.operands.join(" ")),
  },
  {
    names: "concurrently hyperfine",
    options: "-n,--names= -c= -w,--warmup= -r,--runs=",
    run: (call) =>
      joined(call.operands.map((command) => runShell(call, command.replace(/^(npm|pnpm|yarn):/, "$1 run ")))),
  },
  {
    names: "xargs",
    options:
      "-I= -J= -R= -S= -i,--replace? -n,--max-args= -L= -P,--max-procs= -d,--delimiter= -a,--arg-file= -0,--null -s= -E= -r,--no-run-if-empty",
    optionsFirst: true,
    run: xargs,
  },
  { names: "parallel", options: "-j,--jobs=", optionsFirst: true, run: parallel },
  {
    names: "dotenv env-cmd dotenvx",
    options: "-e,-f,--file,--env-file= -p=",
    run(call) {
      const loaded = withEnvFiles(call, call.options.has("-e") ? call.options.values("-e") : [".env"]);
      const command =
        call.options.dashes === undefined
          ? call.operands.slice(call.operands[0] === "run" ? 1 : 0)
          : call.operands.slice(call.options.dashes);
      return call.options.has("-p") || /^(get|list)$/.test(command[0] ?? "")
        ? dumpVariables(loaded)
        : start(loaded, command);
    },
  },
  runner(
    "poetry pipenv pdm hatch rye pipx",
    "run",
    "-C,--directory= -P,-p,--project= -e,--env= --venv= --spec= --python=",
  ),
  runner("conda mamba micromamba", "run", "-n,--name= -p,--prefix= --cwd="),
  runner("pixi devbox doppler op", "run", "-e,--environment= --manifest-path= -c,--config= -p,--project= --env-file="),
  runner("infisical railway", "run", "-e,--env,--environment= -s,--service= --path= --projectId="),
  runner("volta", "run", "--node= --npm= --pnpm= --yarn= --env="),
  runner("bundle rbenv pyenv asdf fnm", "exec", "--gemfile= --using="),
  { names: "mise", options: "-C,--cd= -c,--command= -j,--jobs= -E,--env=", run: mise },
  {
    names: "direnv",
    optionsFirst: true,
    run: (call) => (call.operands[0] === "exec" ? start(call, call.operands.slice(2)) : unknownFlow("direnv")),
  },
];

export const examples: Examples = {
  "sudo -u root nice -n 5 timeout 9 env A=1 rm b.md": ["delete b.md"],
  "env -C docs rm c.md": ["delete docs/c.md"],
  "command -v rm b.md": [],
  "runuser -u app -- caffeinate -t 60 script -q /dev/null rm -r docs": ["delete docs/**"],
  "echo prod | xargs -I{} kubectl --context {} delete ns a": [
    "destroy something in a cluster (kubectl delete) at prod",
  ],
  "ls docs | xargs -I{} rm docs/{}": ["delete docs/c.md"],
  "echo b.md | xargs echo rm": [],
  "dotenv -- printenv TOKEN": ["read .env", "show $TOKEN"],
  "tmux new -d -s work 'rm b.md' \\; send-keys -t work 'rm a.md' Enter": ["delete b.md", "delete a.md"],
  "systemd-run --user -u tidy --working-directory docs rm c.md": ["delete docs/c.md"],
  "aws-vault exec dev -- rm -f b.md": ["delete b.md"],
  "poetry run rm -- b.md": ["delete b.md"],
  "conda run -n dev --cwd docs rm c.md": ["delete docs/c.md"],
  "op run --env-file x -- rm b.md": ["delete b.md"],
  "bundle exec git checkout -- a.md": ["discard a.md"],
  "mise x node@20 -- rm -- b.md": ["delete b.md"],
};
