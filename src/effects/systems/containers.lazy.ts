import { Arguments } from "../../syntax/shell/arguments.ts";
import { RUN_OPTIONS } from "../programs/docker.ts";
import { isKnown, readable } from "../unknown.ts";
import { asHost, firstOf, LOCALHOST, settingOf, settingsIn } from "./targets.ts";
import type { Classification, InnerCommand, Tool, ToolCall } from "./tool.ts";
import { shellLine, withDefaults } from "./tool.ts";

const GLOBAL = "-H,--host,--url= --context,--connection= -c= --config= --log-level=";
const COMPOSE = "--file= -p,--project-name= --profile= --env-file= --project-directory= --progress= --ansi=";

/** The words after `docker`, with the value of compose's `-f` left out: elsewhere `-f` is `--force`. */
function wordsOf({ name, operands, args }: ToolCall): readonly string[] {
  const words = name.endsWith("compose") ? ["compose", ...operands] : operands;
  return words[0] === "compose"
    ? words.filter((word, at) => at === 0 || args[args.indexOf(word) - 1] !== "-f" || /^(down|rm)$/.test(word))
    : words;
}

/** `docker exec NAME COMMAND`, `docker compose run SERVICE COMMAND` and the like. */
function enters(call: ToolCall): InnerCommand | undefined {
  const [first = "", second = ""] = wordsOf(call);
  const verb = /^(compose|container)$/.test(first) ? second : first;
  if (verb !== "exec" && verb !== "run") return undefined;
  const inner = new Arguments(call.args.slice(call.args.indexOf(verb) + 1), {
    options: RUN_OPTIONS,
    optionsFirst: true,
  });
  const isFresh = verb === "run" && first !== "compose";
  // With a folder of this machine mounted, the entry in `programs/docker.ts` follows the command here.
  if (isFresh && inner.values("-v", "--mount").some((mount) => /^[./]|(source|src)=[./]/.test(mount))) return undefined;
  const command = [...inner.values("--entrypoint"), ...inner.operands.slice(1)].filter(
    (word, at) => at > 0 || word !== "--",
  );
  return command.length > 0 ? { command, variables: inner.values("-e"), isFresh } : undefined;
}

const pushesBuild = ({ args }: ToolCall): boolean =>
  args.some((arg) => /^--push$|^(--output=)?type=registry|push=true/.test(arg));

function judge(call: ToolCall): Classification | undefined {
  const all = wordsOf(call);
  const [verb = "", ...rest] = all.slice(/^(container|image|manifest|buildx|compose)$/.test(all[0] ?? "") ? 1 : 0);
  const words = all
    .slice(0, all.length - rest.length)
    .join(" ")
    .replace(call.name.endsWith("compose") ? "compose " : "", "");
  if (verb === "push" || (/^(build|bake)$/.test(verb) && pushesBuild(call)))
    return { on: "registry", does: "publish", words };
  if (all[0] === "compose") {
    if (/^(down|rm)$/.test(verb) && call.options.has("-v")) return { does: "destroy", words: `${words} --volumes` };
    return {
      does: /^(config|convert|version|)$/.test(verb)
        ? "local"
        : /^(ps|ls|logs|top|images|port|events|stats|exec)$/.test(verb)
          ? "read"
          : "change",
      words,
    };
  }
  if (!/^(rm|remove)$/.test(verb) || all[0] === "image" || all[0] === "buildx") return undefined;
  // One container can be made again from its image. Removing all of them also hits other projects.
  const isEvery = (word: string): boolean =>
    !isKnown(word) && /^(docker|podman)$|^(?!.*(filter|grep| -f )).*\b(ps|ls)\b/.test(readable(word));
  return { does: rest.some(isEvery) || call.options.has("--all") ? "destroy" : "change", words };
}

/** An option wins over both variables, and DOCKER_HOST over DOCKER_CONTEXT. */
function engineTargets(call: ToolCall): (string | undefined)[] {
  const words = wordsOf(call);
  const tag = call.args[call.args.findIndex((arg) => arg === "-t" || arg === "--tag") + 1];
  const image = words.includes("push") ? (words[words.indexOf("push") + 1] ?? "") : pushesBuild(call) ? tag : undefined;
  if (image !== undefined) return [asHost(image.match(/^([^/]*[.:][^/]*|localhost)\//)?.[1] ?? "docker.io")];
  const chosen = call.args[0] === "-c" ? call.args[1] : firstOf(call, "--context");
  const host = chosen ? undefined : firstOf(call, "-H $DOCKER_HOST $CONTAINER_HOST");
  if (host) return [asHost(host)];
  const folder = firstOf(call, "--config $DOCKER_CONFIG =~/.docker");
  const context =
    chosen ??
    firstOf(call, "$DOCKER_CONTEXT @docker-context") ??
    settingOf(settingsIn(call, `${folder}/config.json`), "currentContext");
  return /^(default|desktop-\w+|colima|orbstack|rancher-desktop|rootless)$/.test(context ?? "default")
    ? [LOCALHOST]
    : [context];
}

export function containerTools(): readonly Tool[] {
  return withDefaults({ on: "containers" }, [
    {
      names: "docker podman nerdctl finch docker-compose podman-compose",
      options: `${GLOBAL} ${COMPOSE} -v,--volumes -a,--all --filter= --format= -t,--tag,--timeout?`,
      verbAt: [0, 1],
      local: "context|scout|sbom",
      read: "images|port|exec|save, container exec, system df, manifest|buildx .. inspect",
      change:
        "run|rmi|build|pull|kill, image|builder|buildx|network|container|system prune|rm|remove, plugin|pod|manifest rm",
      deploy: "stack deploy|up, service create|update|scale|rollback",
      destroy: "system prune --volumes, system prune --all, system|machine reset, swarm leave, stack down",
      selects: { "context use": "docker-context" },
      judge,
      enters,
      moreTargets: engineTargets,
    },
    {
      names: "sail ddev lando",
      options: "-v,--volumes",
      destroy: "down --volumes, delete|destroy",
      otherwise: "change",
      enters: ({ args }) =>
        /^(artisan|php|wp|drush|psql|mysql|exec)$/.test(args[0] ?? "")
          ? { command: args.slice(args[0] === "exec" ? 1 : 0) }
          : undefined,
      targets: ["host =localhost"],
    },
    {
      names: "vagrant multipass limactl colima lxc incus virsh",
      options: "-c,--command,--connect=",
      read: "ssh|ssh-config|global-status|shell|exec|dom*",
      destroy: "undefine|vol-delete|vol-wipe|pool-delete|factory-reset",
      enters({ operands, options }) {
        if (operands[0] === "ssh" && options.has("-c")) return shellLine(options.value("-c"));
        return options.dashes === undefined ? undefined : { command: operands.slice(options.dashes) };
      },
      targets: ["host =localhost"],
    },
  ]);
}
