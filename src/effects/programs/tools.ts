import { readText } from "../../host/host.ts";
import { absolute, environment, inFolder, reveal } from "../context.ts";
import { destination, kindOf, read, write } from "../files.ts";
import { joined, type Result, SILENT, unknownFlow } from "../flow.ts";
import { start } from "../follow.ts";
import { skipHooks } from "../git/hooks.ts";
import { isRemote } from "../network.ts";
import type { Call, Examples, Program } from "../program.ts";
import { storedSecret } from "../secrets.ts";
import { except } from "./archives.ts";

function cloudCopy(call: Call): Result {
  const at = call.operands.findIndex((operand) => /^(cp|sync|mv|copy|rsync)$/.test(operand));
  const operands = at === -1 ? [] : call.operands.slice(at + 1);
  // These programs have too many options to list, so the local path is found as the neighbour of the remote one.
  const remote = operands.findIndex(isRemote);
  const [before, source = "", after] =
    remote === -1 ? [] : [operands[remote - 1], operands[remote], operands[remote + 1]];
  if (after !== undefined && isRemote(after)) return unknownFlow(call.name);
  if (before !== undefined && (after === undefined || kindOf(call, before))) {
    const excluded = call.options.has("--include") ? [] : call.options.values("--exclude");
    reveal(call, read(call, before, except(excluded)));
  } else if (after !== undefined && after !== "-") write(call, destination(call, source, after));
  return unknownFlow(call.name);
}

/** `vercel env pull` writes the project's variables to a file. With `--yes` it overwrites a file that it did not make. */
function vercel(outer: Call): Result | undefined {
  const [group, verb, file = ".env.local"] = outer.operands;
  if (group !== "env" || verb !== "pull" || outer.options.has("--help", "-h")) return unknownFlow(outer.name);
  if (/^\/dev\/(stdout|stderr|tty)$/.test(file))
    return unknownFlow(outer.name, [storedSecret(outer, "vercel env pull")]);
  const call = inFolder(outer, outer.options.value("--cwd"));
  const isGenerated = readText(call.world.host, absolute(call, file))?.startsWith("# Created by Vercel CLI");
  write(call, file, undefined, { edits: isGenerated || !call.options.has("-y") });
  return undefined;
}

/** ssh-keygen asks before it replaces a key, so it does that only when an answer is piped in. */
function sshKeygen(call: Call): Result {
  const { options } = call;
  const makesKey = options.given.every(({ spellings }) => spellings.some((name) => /^-[abCfmNOqtvwZo]$/.test(name)));
  const type = options.value("-t")?.replace("-", "_") ?? "ed25519";
  const key = options.value("-f") ?? `${environment(call, "HOME")}/.ssh/id_${type}`;
  if (makesKey && (call.stdin !== SILENT || !kindOf(call, key)))
    for (const file of [key, `${key}.pub`]) write(call, file);
  return unknownFlow(call.name);
}

/** The commands of `cmake -E`, as their counterparts in coreutils. */
const CMAKE_COMMANDS: Readonly<Record<string, string>> = {
  ...{ rm: "rm", remove: "rm", remove_directory: "rm -r", rename: "mv", make_directory: "mkdir -p", touch: "touch" },
  ...{ copy: "cp", copy_if_different: "cp", copy_directory: "cp -rT", create_symlink: "ln -sf" },
  ...{ cat: "cat", tar: "tar", env: "env", chdir: "env -C", time: "time" },
};

function cmake(call: Call): Result {
  const [mode, verb = "", ...rest] = call.args;
  const command = mode === "-E" && Object.hasOwn(CMAKE_COMMANDS, verb) ? CMAKE_COMMANDS[verb] : undefined;
  return command ? start(call, [...command.split(" "), ...rest]) : unknownFlow("cmake");
}

export const tools: readonly Program[] = [
  { names: "vercel vc", options: "-y,--yes -t,--token= -S,--scope= --cwd= --environment= --git-branch=", run: vercel },
  { names: "ssh-keygen", options: "-a= -b= -C= -f= -m= -N= -O= -t= -w= -Z=", run: sshKeygen },
  { names: "cmake", run: cmake },
  {
    names: "aws gsutil gcloud rclone",
    options: "--profile= --region= --project= --exclude= --include=",
    run: cloudCopy,
  },
  {
    names: "husky lefthook pre-commit prek overcommit",
    run(call) {
      if (call.operands[0] === "uninstall" || call.options.has("--uninstall"))
        skipHooks(call, `${call.name} uninstall`);
      return unknownFlow(call.name);
    },
  },
  {
    names: "openssl",
    options: "-in= -out=",
    unbundled: true,
    values: { "-out": "write" },
    run: (call) =>
      unknownFlow(
        "openssl",
        (call.options.has("-pubout", "-noout") && !call.options.has("-text")) ||
          /^(dgst|sha\d+|md5|req|x509)$/.test(call.operands[0] ?? "")
          ? []
          : read(call, call.options.value("-in") ?? "-").origins,
      ),
  },
  {
    names: "sqlite3 duckdb",
    run(call) {
      const text = `${call.operands.slice(1).join("\n")}\n${call.operands.length < 2 ? call.stdin.text() : ""}`;
      const files = [...text.matchAll(/\b(?:readfile|read_(?:text|csv|json)\w*)\(\s*'([^']+)'/g)];
      return unknownFlow(call.name, joined([call.stdin, ...files.map(([, file = ""]) => read(call, file))]).origins);
    },
  },
  {
    names: "kubectl oc helm",
    options:
      "-n,--namespace= --context,--kube-context= -f,--filename,--values= -o,--output= -l,--selector= --kubeconfig=",
    inert: true,
  },
  {
    // Builders, checkers and test runners: they write only their own output, and run code that is not followed.
    names: `tsc tsup esbuild vite vitest jest mocha ava tap playwright cypress webpack rollup parcel next nuxt astro ng nx biome
      eslint oxlint stylelint knip nodemon c8 nyc lint-staged commitlint changeset
      pip pip3 pytest tox nox ruff mypy pyright flake8 pylint coverage uvicorn gunicorn flask
      cargo rustc rustup go golangci-lint gcc g++ cc c++ clang clang++ ld ar ctest ninja meson bazel configure
      java javac kotlinc dotnet swift xcodebuild flutter dart mix elixir zig
      gem rspec rubocop phpunit phpstan shellcheck hadolint actionlint markdownlint yamllint nvm cerrojo`,
  },
  { names: "mvn mvnw gradle gradlew sbt", options: "-x,--exclude-task= -pl,--projects= -P= -f,--file=", tasks: /./ },
  {
    names: `date sleep uname whoami id groups hostname whereis ps top pgrep pkill killall lsof ss netstat free uptime nproc
      locale tty tput clear reset man yes expr bc cal uuidgen getconf sw_vers open xdg-open code cloc tokei mdfind`,
    inert: true,
  },
];

export const examples: Examples = {
  "aws s3 cp .env s3://bucket/": ["change the cloud (aws s3 cp) at default", "read .env"],
  "aws s3 cp --acl private .env s3://bucket/": ["change the cloud (aws s3 cp) at default", "read .env"],
  "aws s3 cp s3://bucket/c.md docs": ["read the cloud (aws s3 cp) at default", "change docs/c.md"],
  "aws s3 sync docs s3://bucket --exclude '*.md'": ["change the cloud (aws s3 sync) at default"],
  "npx lefthook uninstall": ["skip git's hooks (lefthook uninstall)"],
  "cmake -E remove_directory docs && cmake --build build": ["delete docs/**"],
  "cargo test && pytest -q": [],
};
