import { isInside } from "../../host/paths.ts";
import { Arguments } from "../../syntax/shell/arguments.ts";
import { absolute, inFolder, reveal } from "../context.ts";
import { kindOf, loadTaskFile, nearest, read, write } from "../files.ts";
import { type Result, unknownFlow } from "../flow.ts";
import { start } from "../follow.ts";
import { withEnvFiles } from "../interpreter/script-files.ts";
import type { Call, Examples, Program } from "../program.ts";
import { wholeEnvironment, withoutSecrets } from "../secrets.ts";
import { dumpVariables } from "./builtins.ts";

/** The options of `docker run` and `docker exec` that take a value. */
export const RUN_OPTIONS = `-e,--env= --env-file= -u,--user= -w,--workdir= --index= -v,--volume= --mount= --name= -p,--publish=
  --network,--net= --entrypoint= --platform= -l,--label= -m,--memory= --cpus= -h,--hostname= --add-host= --restart= --link=
  --pull= --gpus= --cap-add= --device= --shm-size= --tmpfs= --security-opt= --volumes-from= --ulimit= --health-cmd=`;
const CONTAINER = `${RUN_OPTIONS} -f,--file= --profile=`;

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
  // Paths that are not mounted are mapped into a folder that does not exist.
  const outside = (path: string): string => {
    const [source, target = ""] = mounts.find(([, inside]) => inside && isInside(inside, path)) ?? [];
    return source ? absolute(call, source) + path.slice(target.length) : `/tmp/container${path}`;
  };
  const words = command.map((word, i) =>
    i === 0 ? word : word.replace(/(?<=^|[\s"'=>])\/(?!dev\/)[^\s"';|&]*/g, outside),
  );
  return start(inFolder(call, outside(options.value("-w") ?? "/")), words);
}

function composeLoadsEnvFile(call: Call): boolean {
  const file = nearest(call, ["compose.yaml", "compose.yml", "docker-compose.yml", "docker-compose.yaml"]);
  return file !== undefined && /\benv_file\s*:/.test(loadTaskFile(call, file).text);
}

/** Whether `docker inspect` prints the variables of a container, and those may be secret. */
function inspectsVariables(call: Call, args: readonly string[]): boolean {
  const options = new Arguments(args, { options: "-f,--format= --type=" });
  const format = options.value("-f") ?? "json";
  const printsEverything = /^json$|(\{\{|json)\s*\.\s*\}\}|\.Config\s*\}\}/.test(format);
  // Printing everything is everyday debugging, so it counts only where the project gives its containers a .env.
  const printsThem = /\.Config\.Env\b/.test(format) || (printsEverything && composeLoadsEnvFile(call));
  // A name with a tag or a slash is an image, which holds none of the secrets that a container is started with.
  const isContainer = (name: string): boolean =>
    !/[:/]/.test(name) && (options.value("--type") ?? "container") === "container";
  return printsThem && options.operands.some(isContainer);
}

function docker(call: Call): Result {
  const words = call.name.endsWith("compose")
    ? ["compose", ...call.args]
    : call.operands.slice(call.operands[0] === "container" ? 1 : 0);
  const [verb, ...rest] = words;
  const options = new Arguments(rest, { options: CONTAINER });
  const [first = "", second = ""] = options.operands;
  if (verb === "run") return runContainer(call, rest);
  if (verb === "inspect" && inspectsVariables(call, rest)) return unknownFlow(call.name, [wholeEnvironment(call)]);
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

export const containers: readonly Program[] = [
  {
    names: "docker podman nerdctl docker-compose",
    options: "-H,--host= --context=",
    optionsFirst: true,
    grammarOf: () => ({ options: CONTAINER }),
    run: docker,
  },
];

export const examples: Examples = {
  'docker run --rm -v "$PWD:/app" -w /app alpine rm -r docs /etc': [
    "change containers (docker run) at localhost",
    "delete docs/**",
    "delete /tmp/container/etc",
  ],
  "docker run --gpus all -v .:/app app rm /app/b.md": ["change containers (docker run) at localhost", "delete b.md"],
  "docker run --env-file .env app": ["change containers (docker run) at localhost"],
  "docker compose config": ["read .env"],
  "docker inspect web": ["read containers (docker inspect) at localhost"],
};
