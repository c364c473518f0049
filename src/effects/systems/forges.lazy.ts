import { gitConfig } from "../../host/git-facts.ts";
import { repositoryAt } from "../../syntax/formats/remote-address.ts";
import { isKnown } from "../unknown.ts";
import { judgeRequest } from "./forge-api.ts";
import { inputTexts } from "./statements.ts";
import { firstOf } from "./targets.ts";
import type { Classification, Tool, ToolCall } from "./tool.ts";

/** The remote that `gh repo set-default` chose, or else the first of upstream, github, origin and any other. */
function defaultRepository({ world, shell }: ToolCall): string | undefined {
  const repository = world.host.repository(shell.cwd);
  const config = repository ? gitConfig(repository) : new Map<string, string[]>();
  const remotes = [...config.keys()].flatMap((key) => key.match(/^remote\.(.+)\.url$/)?.[1] ?? []);
  const chosen = remotes.find((name) => config.has(`remote.${name}.gh-resolved`));
  const resolved = config.get(`remote.${chosen}.gh-resolved`)?.[0];
  if (resolved?.includes("/")) return resolved;
  const name = chosen ?? ["upstream", "github", "origin"].find((usual) => remotes.includes(usual)) ?? remotes[0];
  return config.get(`remote.${name}.url`)?.[0];
}

/** `owner/repo`, from an address, `host/owner/repo` or itself. */
function ownerAndName(named: string | undefined): string | undefined {
  if (!named || !isKnown(named)) return named;
  const path = repositoryAt(named).replace(/^[^/]*\.[^/]*\/(?=.*\/)/, "");
  return path.replace(/\/(pull|issues|actions|releases|-)\/.*/, "");
}

function repositoryTargets(call: ToolCall): (string | undefined)[] {
  const [group, second = "", third] = call.operands;
  const inPath =
    group === "api"
      ? second.match(/(?:^|\/)repos\/([^/{:]+\/[^/?{]+)|(?:^|\/)(?:orgs|projects)\/([^/?:]+)/)
      : undefined;
  if (inPath) return [inPath[1] ?? inPath[2]?.replaceAll("%2F", "/")];
  const isNamed =
    third !== undefined && (group === "repo" ? !/^(rename|deploy-key|autolink)$/.test(second) : /^https?:/.test(third));
  const named = isNamed ? third : (firstOf(call, "-R $GH_REPO $GITLAB_REPO") ?? defaultRepository(call));
  // The owner of a bare name is the person who is signed in, most likely also the owner of this repository.
  const owner =
    named?.includes("/") === false && isKnown(named) && ownerAndName(defaultRepository(call))?.split("/")[0];
  return [owner ? `${owner}/${named}` : ownerAndName(named), firstOf(call, "--env"), firstOf(call, "--org")];
}

function judgeApi(call: ToolCall): Classification | undefined {
  const { operands, options } = call;
  if (operands[0] !== "api") return undefined;
  const fields = inputTexts(call, options.values("-f", "-F"), options.values("--input"), false);
  const judged = judgeRequest(
    options.value("-X") ?? (fields.length > 0 ? "POST" : "GET"),
    operands[1] ?? "",
    fields.join("\n"),
  );
  return { ...judged, words: `api ${judged.words}` };
}

/** Web APIs of systems, by their address. */
const APIS = [
  ["forge", /^(api\.github\.com|gitlab\.com\/api|api\.bitbucket\.org)\//],
  [
    "database",
    /^[^/]*:(9200|5984|6333|8983)\/|^[^/]*\.(es\.amazonaws\.com|elastic-cloud\.com|found\.io|firebaseio\.com)\b/,
  ],
  [
    "cloud",
    /^(api\.(cloudflare|digitalocean|heroku|vercel|netlify|render|supabase|linode)\.com|api\.(machines\.dev|hetzner\.cloud)|backboard\.railway\.\w+|management\.azure\.com|\w+\.googleapis\.com)\//,
  ],
] as const;

function webRequest({ operands, options }: ToolCall) {
  const addresses = [...operands, ...options.values("--url")].map((operand) => operand.replace(/^\w+:\/\//, ""));
  const [found] = APIS.flatMap(([on, pattern]) =>
    addresses.filter((one) => pattern.test(one)).map((address) => ({ on, address })),
  );
  return found;
}

export function forgeTools(): readonly Tool[] {
  return [
    {
      names: "gh glab",
      on: "forge",
      options: `-R,--repo= -X,--method= -f,--raw-field= -F,--field= --input= -b,--body= -t,--title? -H,--header= -q,--jq= --json=
        --hostname= -B,--base= -n,--notes= -l,--label= --visibility= --env= --org= -m,--message,--milestone? --description= --body-file= --title=`,
      verbAt: [1, 2],
      local: "auth|config|alias|extension|ext|completion|version|copilot, repo set-default",
      read: "search|status|browse, pr|mr checks|checkout|co, repo|gist clone, ci trace|lint, repo gitignore|license",
      secret: "auth token, auth status --show-token|-t, config get *token, variable export",
      change:
        "cache|label delete, project item-delete, pr|issue|mr comment|create|edit|close|review, release create --draft|-d",
      publish: "release create, release edit --draft=false",
      "bypass-review": "pr merge --admin",
      "open-access": `repo edit|update --visibility=public, repo create --public --push|--source, gist create --public|-p,
        repo transfer, repo deploy-key add, ssh-key add`,
      deploy: "workflow run *deploy*|*Deploy*|*release*|*Release*|*publish*",
      destroy: "repo archive, repo sync * --force",
      judge: judgeApi,
      moreTargets: repositoryTargets,
    },
    {
      names: "curl",
      on: "cloud",
      options:
        "-X,--request= -d,--data,--data-raw,--data-binary,--json= -H,--header= -u,--user= -o,--output= -w= --url= -G,--get",
      judge(call) {
        const request = webRequest(call);
        if (!request) return { does: "local" };
        const { on, address } = request;
        const sent = call.options.values("-d").join("\n");
        const method = call.options.value("-X") ?? (sent && !call.options.has("-G") ? "POST" : "GET");
        if (on !== "database") return { ...judgeRequest(method, address, sent), on };
        if (/\/_(m?search|count|find)\b/.test(address)) return { does: "read", on };
        if (address.includes("/_doc/") && method !== "GET") return { does: "change", on };
        const losesAll = address.includes("/_delete_by_query") && sent.includes("match_all");
        return { ...judgeRequest(losesAll ? "DELETE" : method, address, ""), on };
      },
      moreTargets(call) {
        const address = webRequest(call)?.address ?? "";
        return [`https://${address}`, address.match(/\/repos\/([^/]+\/[^/?]+)/)?.[1]];
      },
    },
  ];
}
