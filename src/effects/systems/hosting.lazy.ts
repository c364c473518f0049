import { gitConfig } from "../../host/git-facts.ts";
import { inputTexts, judgeInput } from "./statements.ts";
import { firstOf, LOCALHOST, settingsIn } from "./targets.ts";
import type { Classification, Tool, ToolCall } from "./tool.ts";
import { shellLine, withDefaults } from "./tool.ts";
import { longestPhrase } from "./verbs.ts";

/** For a platform whose `phrases` open a SQL shell. `inline` finds the statements on the command line. */
const sqlShell =
  (phrases: string, inline: (call: ToolCall) => readonly string[] = ({ options }) => options.values("--command")) =>
  (call: ToolCall): Classification | undefined =>
    longestPhrase(phrases, call) && {
      ...judgeInput(call, inputTexts(call, inline(call), call.options.values("--file")), "postgres"),
      on: "database",
    };

function herokuApp(call: ToolCall): string | undefined {
  const repository = call.world.host.repository(call.shell.cwd);
  const remote = firstOf(call, "-r =heroku");
  const address = repository && gitConfig(repository).get(`remote.${remote}.url`)?.[0];
  return firstOf(call, "-a $HEROKU_APP") ?? address?.match(/([^/:]+)\.git$/)?.[1] ?? firstOf(call, "-r");
}

function firebaseTargets(call: ToolCall): (string | undefined)[] {
  const alias = firstOf(call, "-P @firebase-project");
  const aliases = [...(settingsIn(call, ".firebaserc") ?? "").matchAll(/"([^"]+)"\s*:\s*"([^"]+)"/g)];
  return [alias, aliases.find(([, name]) => name === (alias ?? "default"))?.[2]];
}

const supabaseIsLocal = (call: ToolCall): boolean =>
  call.options.has("--local") ||
  (!call.options.has("--linked", "--db-url") &&
    longestPhrase("start|stop|status, db reset|diff|lint|start|query, migration up|down|squash", call) !== undefined);

/** Hosting platforms. The common verbs class most of their commands. */
export function hostingTools(): readonly Tool[] {
  return withDefaults({ on: "cloud" }, [
    {
      names: "heroku",
      options: "-a,--app= -r,--remote= --confirm= -c,--command= -f,--file= -n,--num= -s,--size= -e,--env=",
      verbAt: [0, 0],
      local: "local*|git:*|plugins*|update|autocomplete",
      read: "apps|addons|releases|domains|pipelines|pg|pg:backups|redis|maintenance|access|features|run|pg:diagnose",
      secret: "config|config:get|auth:token|pg:credentials:url|redis:credentials|authorizations:create",
      deploy: "container:release|maintenance:on|config:set|config:unset|ps:kill",
      destroy: "pg:reset|pg:backups:restore|pg:copy|pg:push",
      judge: sqlShell("pg:psql|psql"),
      enters: ({ operands: [verb = "", ...rest] }) =>
        /^run(:detached)?$/.test(verb) ? shellLine(rest.join(" ")) : undefined,
      moreTargets: (call) => [herokuApp(call)],
    },
    {
      names: "fly flyctl",
      options: "-a,--app= -c,--config= -C,--command= -r,--region= -o,--org=",
      local: "auth|settings|agent",
      read: "releases $, ssh console, proxy|platform|dashboard, scale show",
      secret: "auth token, tokens create",
      deploy: "launch, secrets set|unset|import",
      judge: sqlShell("postgres|pg|mpg connect"),
      enters: ({ operands, options }) => (operands[0] === "ssh" ? shellLine(options.value("-C")) : undefined),
      moreTargets: (call) => [firstOf(call, `-a $FLY_APP ${firstOf(call, "-c =fly.toml")}:app`)],
    },
    {
      names: "vercel vc",
      options: "-t,--token= -S,--scope= --target= --cwd= -e,--env= -b,--build-env= -A,--local-config= --environment=",
      local: "build|pull|switch, env pull|run",
      read: "env|project|projects|domains|teams|dns|certs $, curl",
      deploy: "$ !--version|-v, .|./*|../*|dist|out|public, alias set",
      targets: ["--prod:production --target =preview", ".vercel/project.json:projectName", "-S"],
    },
    {
      names: "netlify netlify-cli ntl",
      options: "-s,--site= -d,--dir= --context= -a,--auth=",
      local: "build|serve|functions:serve|functions:create|functions:build|switch",
      read: "api get*|list*",
      secret: "env:get, env:list --plain|--json",
      destroy: "api delete*",
      targets: ["--prod:production --context =preview", "-s $NETLIFY_SITE_ID .netlify/state.json:siteId"],
    },
    {
      names: "wrangler",
      options: "-e,--env= -c,--config= --name,--project-name= --command= --file= --binding= --namespace-id= --branch=",
      local: "types|build|setup, .. * --local, d1 migrations !--remote, d1 migrations create, pages dev|functions",
      secret: "auth token",
      deploy: "publish, pages publish",
      destroy: "d1 time-travel restore",
      // Without `--remote`, D1 works on a copy in the project.
      judge: (call) =>
        call.operands[1] === "execute" && !call.options.has("--remote")
          ? { does: "local" }
          : sqlShell("d1 execute")(call),
      targets: ["-e $CLOUDFLARE_ENV", "--name wrangler.toml:name wrangler.jsonc:name wrangler.json:name"],
    },
    {
      names: "firebase firebase-tools",
      options: "-P,--project= --only= --token=",
      verbAt: [0, 0],
      local: "emulators:*|serve|use|setup:*|experiments:*",
      read: "apps:sdkconfig|firestore:indexes",
      secret: "functions:secrets:access|apphosting:secrets:access|login:ci",
      deploy: "hosting:disable|hosting:clone",
      destroy: "database:set /",
      selects: { use: "firebase-project" },
      moreTargets: firebaseTargets,
    },
    {
      names: "supabase",
      options: "--project-ref= --db-url= --workdir= -f,--file= -s,--schema= -o,--output=",
      local: "gen|test|bootstrap, migration|functions new, functions serve",
      read: "db dump|pull|lint",
      secret: "projects api-keys",
      deploy: "db|config push",
      destroy: "db reset, stop --no-backup, migration down --linked",
      judge(call) {
        if (longestPhrase("start, stop !--no-backup", call)) return { does: "local" };
        if (longestPhrase("db push --local", call)) return { does: "change", on: "database" };
        if (longestPhrase("db reset", call)) return { does: "destroy", on: "database", words: "db reset" };
        return sqlShell("db query|execute", ({ operands }) => operands.slice(2))(call);
      },
      moreTargets: (call) => [
        supabaseIsLocal(call) ? LOCALHOST : firstOf(call, "--db-url --project-ref supabase/.temp/project-ref:"),
      ],
    },
    {
      names: "railway",
      options: "-e,--environment= -s,--service= -p,--project= --set=",
      local: "run|shell|local",
      read: "connect|ssh",
      secret: "variables|variable|vars $ !--set, variables|variable|vars list",
      deploy: "down",
      targets: ["-e $RAILWAY_ENVIRONMENT", "-p", "-s"],
    },
    {
      names: "turso",
      on: "database",
      local: "auth|config",
      secret: "auth token, db tokens create",
      judge: sqlShell("db shell", ({ operands }) => operands.slice(3)),
      targets: ["#3"],
    },
    {
      names: "pscale neonctl neon",
      on: "database",
      options: "--org= --project-id= --branch=",
      local: "auth|set-context",
      read: "connect|me",
      secret: "connection-string|cs, password create",
      deploy: "deploy-request deploy",
      destroy: "branches|branch reset|restore",
      judge: sqlShell("shell"),
      targets: ["--project-id #3", "--branch #4"],
    },
    {
      names: "amplify ampx",
      local: "pull|mock|codegen|configure|generate|add|remove|update",
      deploy: "push|publish|pipeline-deploy",
      targets: ["--branch amplify/.config/local-env-info.json:envName"],
    },
    {
      names: "eb",
      local: "use|local",
      read: "health|ssh",
      secret: "printenv",
      deploy: "create|setenv",
      targets: ["#2 .elasticbeanstalk/config.yml:environment"],
    },
    {
      names: "eas eas-cli",
      options: "--branch= --channel= -e,--profile= -p,--platform=",
      local: "build --local",
      deploy: "update|update:republish",
      publish: "submit, build --auto-submit",
      targets: ["--channel --branch -e"],
    },
    {
      names: "convex",
      local: "codegen",
      read: "data|function-spec",
      secret: "env get|list",
      destroy: "import --replace|--replace-all",
      targets: ["--prod:production .env$CONVEX_DEPLOYMENT =dev"],
    },
    {
      names: "render koyeb dokku cf deployctl modal upsun",
      options: "-a,--app= -e,--env,--environment= -p,--project=",
      read: "apps|services|spaces|routes $",
      deploy: "push|restage, deploys create",
      targets: ["-a -p", "-e"],
    },
    {
      names: "gh-pages surge",
      read: "list|whoami",
      destroy: "teardown",
      otherwise: "deploy",
      targets: ["=production"],
    },
    {
      names: "stripe",
      local: "config|listen|samples",
      change: "delete|trigger !--live, * delete !--live",
      targets: ["--live:production =test"],
    },
  ]);
}
