import { isInside } from "../../host/paths.ts";
import { Arguments } from "../../syntax/shell/arguments.ts";
import { absolute, environment, inFolder, reveal } from "../context.ts";
import { kindOf, read, write } from "../files.ts";
import { joined, type Result, SILENT, unknownFlow } from "../flow.ts";
import { start } from "../follow.ts";
import { skipHooks } from "../git/hooks.ts";
import { withEnvFiles } from "../interpreter/script-files.ts";
import type { Call, Examples, Program } from "../program.ts";
import { wholeEnvironment, withoutSecrets } from "../secrets.ts";
import { dumpVariables } from "./builtins.ts";

const CONTAINER = `-v,--volume= --mount= -e,--env= --env-file= -w,--workdir= --name= -p,--publish= -u,--user= --network,--net=
  --entrypoint= --platform= -l,--label= -m,--memory= --cpus= -h,--hostname= --add-host= --restart= -f,--file= --profile=`;

/** A container's command reaches this machine only through the folders that are mounted into it. */
function runContainer(call: Call, args: readonly string[]): Result {
  const options = new Arguments(args, { options: CONTAINER, optionsFirst: true });
  const command = [...options.values("--entrypoint"), ...options.operands.slice(1)];
  const bound = options
    .values("--mount")
    .map((mount) =>
      [/(?:source|src)=([^,]*)/, /(?:target|dst|destination)=([^,]*)/].map((field) => mount.match(field)?.[1] ?? ""),
    );
  const mounts = [...options.values("-v").map((volume) => volume.split(":")), ...bound].filter(([source = ""]) =>
    /^[./]/.test(source),
  );
  if (/^(env|printenv)$/.test(command[0] ?? "")) return dumpVariables(withEnvFiles(call, options.values("--env-file")));
  if (mounts.length === 0) return unknownFlow(call.name, withoutSecrets(call.stdin.origins));
  // The container's own files stand in a folder that does not exist.
  const outside = (path: string): string => {
    const [source, target = ""] = mounts.find(([, inside]) => inside && isInside(inside, path)) ?? [];
    return source ? absolute(call, source) + path.slice(target.length) : `/tmp/container${path}`;
  };
  const words = command.map((word, i) =>
    i === 0 ? word : word.replace(/(?<=^|[\s"'=>])\/(?!dev\/)[^\s"';|&]*/g, outside),
  );
  return start(inFolder(call, outside(options.value("-w") ?? "/")), words);
}

function docker(call: Call): Result {
  const words = call.name.endsWith("compose")
    ? ["compose", ...call.args]
    : call.operands.slice(call.operands[0] === "container" ? 1 : 0);
  const [verb, ...rest] = words;
  const options = new Arguments(rest, { options: CONTAINER });
  const [first = "", second = ""] = options.operands;
  if (verb === "run") return runContainer(call, rest);
  // An image, whose name has a tag or a slash, holds none of the secrets that a container is started with.
  const asksForVariables = rest.some((word) => /\.Config(\.Env\b|\s*\}\})/.test(word));
  if (verb === "inspect" && asksForVariables && options.operands.some((name) => !/[:/]|\{\{/.test(name)))
    return unknownFlow(call.name, [wholeEnvironment(call)]);
  if (verb === "cp" && second.includes(":")) reveal(call, read(call, first, { recursive: true }));
  else if (verb === "cp") write(call, second);
  // The resolved configuration holds the values of the settings file.
  const showsSettings =
    verb === "compose" &&
    first === "config" &&
    options.given.every(({ spellings }) => spellings.includes("-f") || spellings.includes("--env-file"));
  const settings = options.value("--env-file") ?? ".env";
  return unknownFlow(
    call.name,
    showsSettings && kindOf(call, settings) ? read(call, settings).origins : withoutSecrets(call.stdin.origins),
  );
}

function cloudCopy(call: Call): Result {
  const at = call.operands.findIndex((operand) => /^(cp|sync|mv|copy|rsync)$/.test(operand));
  const [source = "", target = ""] = at === -1 ? [] : call.operands.slice(at + 1);
  if (target.includes(":")) reveal(call, read(call, source, { recursive: true }));
  else if (target && target !== "-") write(call, target);
  return unknownFlow(call.name);
}

/** Makes a key. It replaces one only if its input answers the question that it asks first. */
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
  {
    names: "docker podman nerdctl docker-compose",
    options: "-H,--host= --context=",
    optionsFirst: true,
    grammarOf: () => ({ options: CONTAINER }),
    run: docker,
  },
  { names: "ssh-keygen", options: "-a= -b= -C= -f= -m= -N= -O= -t= -w= -Z=", run: sshKeygen },
  { names: "cmake", run: cmake },
  { names: "aws gsutil gcloud rclone", options: "--profile= --region= --project=", run: cloudCopy },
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
  'docker run --rm -v "$PWD:/app" -w /app alpine rm -r docs /etc': [
    "change containers (docker run) at localhost",
    "delete docs/**",
    "delete /tmp/container/etc",
  ],
  "docker run --env-file .env app": ["change containers (docker run) at localhost"],
  "docker compose config": ["read .env"],
  "aws s3 cp .env s3://bucket/": ["change the cloud (aws s3 cp) at default", "read .env"],
  "npx lefthook uninstall": ["skip git's hooks (lefthook uninstall)"],
  "cmake -E remove_directory docs && cmake --build build": ["delete docs/**"],
  "cargo test && pytest -q": [],
};
