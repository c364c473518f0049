import { inFolder } from "../context.ts";
import { firstOf } from "./targets.ts";
import type { Tool, ToolCall } from "./tool.ts";
import { shellLine, withDefaults } from "./tool.ts";

const stem = (file: string | undefined): string | undefined => file?.replace(/^.*\/|(\.auto)?\.\w+$/g, "");

/** The workspace. Teams that keep a folder or a file of variables for each environment name it there. */
function terraformTargets(outer: ToolCall): (string | undefined)[] {
  const call = inFolder(outer, firstOf(outer, "-chdir --working-dir"));
  const { cwd } = call.shell;
  const data = firstOf(call, "$TF_DATA_DIR =.terraform");
  const file = data?.startsWith("/") ? `${data}/environment` : `${cwd}/${data}/environment`;
  const root = call.world.host.repository(cwd)?.root ?? cwd;
  return [
    firstOf(call, "$TF_WORKSPACE @terraform-workspace") ?? call.world.disk.text(file)?.trim() ?? "default",
    ...call.options.values("-var-file").map(stem),
    ...cwd.slice(root.length).split("/"),
  ];
}

const ANSIBLE = `-i,--inventory= -l,--limit= -e,--extra-vars= -t,--tags= -u,--user= -m,--module-name= -a,--args= -C,--check
  -c,--connection= --private-key= --vault-password-file= -f,--forks=`;
const inventories = ({ options }: ToolCall): (string | undefined)[] =>
  options.values("-i").flatMap((path) => path.split(/[/,]/).map((part) => part.replace(/\.(ini|ya?ml)$/, "")));

/** Programs that make infrastructure match a description of it. */
export function infrastructureTools(): readonly Tool[] {
  const profile = "--profile $AWS_PROFILE";
  return withDefaults({ on: "cloud" }, [
    {
      names: "terraform tofu terragrunt tflocal",
      options: "-chdir= -var= -var-file,--var-file= -target= -state= -out= --working-dir,--terragrunt-working-dir=",
      unbundled: true,
      prefixes: "run-all run stack",
      verbAt: [0, 1],
      local: "fmt|hclfmt|hcl|validate|get|providers|graph|console|test|metadata|render*, workspace select|show",
      secret: "state pull, output *password*|*secret*|*token*|*_key",
      change: "workspace new",
      deploy: "apply|apply-all|import|taint|force-unlock, state mv|replace-provider",
      destroy: "apply -destroy|--destroy, state push",
      // `terragrunt run --all -- apply -destroy` has its options after the dashes.
      judge: ({ operands }) =>
        operands[0] === "apply" && operands.includes("-destroy")
          ? { does: "destroy", words: "apply -destroy" }
          : undefined,
      selects: { "workspace select|new": "terraform-workspace" },
      moreTargets: terraformTargets,
    },
    {
      names: "pulumi",
      options: "-s,--stack= -C,--cwd=",
      local: "new|install|plugin|about|package|config, stack select",
      read: "stack $",
      secret: ".. * --show-secrets, env open",
      deploy: "update",
      destroy: "down|dn, stack import",
      dryRun: "--preview-only",
      selects: { "stack select": "pulumi-stack" },
      targets: ["-s $PULUMI_STACK @pulumi-stack"],
    },
    {
      names: "cdk aws-cdk cdktf cdktf-cli cdklocal",
      options: "--profile= -c,--context= -a,--app=",
      verbAt: [0, 0],
      local: "synth|synthesize|context|notices|acknowledge|get|ls|list",
      deploy: "bootstrap|watch",
      dryRun: "--no-execute",
      targets: [`${profile} =default`, "#2"],
    },
    {
      names: "sam",
      options: "--profile= --config-env= --stack-name= -t,--template=",
      local: "build|local|validate|package",
      deploy: "sync",
      publish: "publish",
      dryRun: "--no-execute-changeset",
      targets: [`${profile} =default`, "--config-env", "--stack-name"],
    },
    {
      names: "serverless sls sst",
      options: "-s,--stage= -r,--region= --aws-profile,--profile= -f,--function= -c,--config=",
      local: "package|print|offline|plugin|config|build|install|shell, invoke local",
      read: "deploy list",
      secret: "secret|secrets list|get",
      targets: ["-s $SST_STAGE serverless.yml:stage =dev", profile],
    },
    {
      names: "ansible-playbook",
      options: ANSIBLE,
      local: "--syntax-check|--list-tasks|--list-hosts|--list-tags",
      otherwise: "deploy",
      dryRun: "--check",
      targets: ["-l"],
      moreTargets: inventories,
    },
    {
      names: "ansible",
      on: "machine",
      options: ANSIBLE,
      read: "-m=*ping|*setup|*debug|*stat|*_facts|*_info|*shell|*command|*raw, !-m",
      destroy: "-m=*file -a=*state=absent*",
      otherwise: "deploy",
      dryRun: "--check|--list-hosts",
      enters: ({ options }) =>
        /(shell|command|raw)$/.test(options.value("-m") ?? "command") && !options.has("--check")
          ? shellLine(options.value("-a"))
          : undefined,
      targets: ["#1", "-l"],
      moreTargets: inventories,
    },
    { names: "packer", change: "build", otherwise: "local", targets: [`${profile} =default`] },
    {
      names: "kamal",
      options: "-d,--destination= -c,--config-file=",
      local: "config|build",
      read: ".. details|audit|containers|images",
      secret: "secrets print",
      deploy: "setup, .. boot",
      targets: ["-d config/deploy.yml:service"],
    },
    { names: "cap mina", deploy: ".. deploy|deploy:rollback|deploy:restart", otherwise: "local", targets: ["#1"] },
    { names: "aws-nuke cloud-nuke", read: "inspect*", otherwise: "destroy", targets: [`${profile} =default`] },
  ]);
}
