import { jsonIn } from "../../syntax/formats/record.ts";
import { hole } from "../unknown.ts";
import { inputTexts, judgeInput } from "./statements.ts";
import { firstOf, sectionOf, settingOf, settingsIn } from "./targets.ts";
import type { Classification, Tool, ToolCall } from "./tool.ts";
import { shellLine, withDefaults } from "./tool.ts";

const sql = (call: ToolCall, texts: readonly string[]): Classification => ({
  ...judgeInput(call, texts, "mysql"),
  on: "database",
});

/** Access keys in the environment win over AWS_PROFILE, but not over `--profile`. Their account is not known. */
function awsTargets(call: ToolCall): (string | undefined)[] {
  const endpoint = firstOf(call, "--endpoint-url $AWS_ENDPOINT_URL");
  if (call.name === "awslocal") return ["//localhost"];
  if (endpoint && /\/\/(localhost|127\.)/.test(endpoint)) return [endpoint];
  const named = firstOf(call, "--profile $AWS_VAULT $AWS_PROFILE $AWS_DEFAULT_PROFILE");
  const isHidden = !firstOf(call, "--profile $AWS_VAULT") && firstOf(call, "$AWS_ACCESS_KEY_ID");
  return [
    endpoint,
    isHidden ? hole("the account of AWS_ACCESS_KEY_ID") : undefined,
    named ?? (isHidden ? undefined : "default"),
  ];
}

function gcloudTargets(call: ToolCall): (string | undefined)[] {
  const folder = firstOf(call, "$CLOUDSDK_CONFIG =~/.config/gcloud");
  const name = firstOf(
    call,
    `--configuration $CLOUDSDK_ACTIVE_CONFIG_NAME @gcloud-configuration ${folder}/active_config: =default`,
  );
  const stored = settingOf(sectionOf(settingsIn(call, `${folder}/configurations/config_${name}`), "core"), "project");
  const named = call.operands[0] === "projects" ? call.operands[2] : undefined;
  return [named ?? firstOf(call, "--project $CLOUDSDK_CORE_PROJECT @gcloud-project") ?? stored];
}

function azureTargets(call: ToolCall): (string | undefined)[] {
  const profile = settingsIn(call, `${firstOf(call, "$AZURE_CONFIG_DIR =~/.azure")}/azureProfile.json`);
  const all: { id?: string; name?: string; isDefault?: boolean }[] = [Object(jsonIn(profile ?? "")).subscriptions ?? []]
    .flat()
    .map(Object);
  const chosen = firstOf(call, "--subscription @azure-subscription");
  const found = all.find(({ id, name, isDefault }) => (chosen ? chosen === id || chosen === name : isDefault));
  return [found?.name ?? chosen ?? hole("the subscription"), found?.id].map((name) => name && String(name));
}

export function cloudTools(): readonly Tool[] {
  return withDefaults({ on: "cloud" }, [
    {
      names: "aws awslocal",
      options: `--profile= --region= --output= --query= --endpoint-url= --color= --ca-bundle= --cli-read-timeout= --cli-connect-timeout=
        --acl= --exclude= --include= --policy-arn= --cidr= --query-string,--sql,--statement= --command=`,
      verbAt: [1, 1],
      local:
        "configure|history|sso, * help, * * help, eks update-kubeconfig, cloudformation package, * * --generate-cli-skeleton",
      read: "s3 presign, s3 cp|sync s3://*, logs start-query|stop-query|start-live-tail, sqs receive-message, ecs execute-command",
      secret: `secretsmanager get-secret-value|batch-get-secret-value, ssm get-parameter* --with-decryption,
        configure get *secret*|*token*, configure export-credentials, sts get-session-token|assume-role*|get-federation-token,
        ecr|ecr-public get-login-password|get-authorization-token, eks get-token, iam create-access-key, kms decrypt,
        codeartifact get-authorization-token, rds generate-db-auth-token, sso get-role-credentials`,
      change:
        "s3 cp|sync * s3://*, * delete-tags|delete-message*|delete-item|delete-change-set, * stop-query-execution|stop-build",
      deploy: `lambda update-function-*|update-alias|publish-version, ecs update-service|create-service, deploy create-deployment,
        cloudformation create-stack*|update-stack*|execute-change-set, elasticbeanstalk update-environment,
        apigateway* create-deployment, amplify|apprunner start-deployment|start-job, route53 change-resource-record-sets,
        autoscaling update-auto-scaling-group|set-desired-capacity|start-instance-refresh, rds modify-db-*, eks update-*-version`,
      "open-access": `s3|s3api * --acl=public*, s3api put-bucket-policy|delete-public-access-block,
        iam attach-*-policy|put-*-policy|create-login-profile, ec2 authorize-security-group-ingress --cidr=0.0.0.0/0`,
      destroy: `s3 sync * s3://* --delete, kms schedule-key-deletion|disable-key, organizations close-account|leave-organization,
        ec2 release-address`,
      dryRun: "--no-execute-changeset",
      judge: (call) =>
        call.options.has("--sql") && call.operands[0] !== "logs" ? sql(call, call.options.values("--sql")) : undefined,
      enters: ({ operands, options }) =>
        operands[1] === "execute-command" ? shellLine(options.value("--command")) : undefined,
      moreTargets: awsTargets,
    },
    {
      names: "gcloud",
      prefixes: "alpha beta preview",
      options:
        "--project= --configuration= --account= --region= --zone= --format= --filter= --command= --member= --impersonate-service-account=",
      local: "config|components|auth|info|topic|emulators, container clusters get-credentials",
      read: "deploy * list|describe, compute ssh, sql connect, storage cp|rsync gs://*",
      secret: "auth .. print-*-token, secrets versions access",
      change: "storage cp|rsync * gs://*",
      deploy:
        "run services update*|replace, app services set-traffic, compute instances reset, services disable, container clusters upgrade",
      "open-access":
        ".. add-iam-policy-binding --member=all*, projects|organizations add-iam-policy-binding|set-iam-policy",
      destroy: "storage rsync * gs://* --delete-unmatched-destination-objects, sql backups restore",
      dryRun: "--validate-only|--preview",
      selects: {
        "config set project|core/project": "gcloud-project",
        "config configurations activate": "gcloud-configuration",
      },
      enters: ({ operands, options }) => (operands[1] === "ssh" ? shellLine(options.value("--command")) : undefined),
      moreTargets: gcloudTargets,
    },
    {
      names: "gsutil",
      options: "-o= -h= -u,--project=",
      verbAt: [0, 1],
      read: "cp|rsync gs://*, hash|signurl",
      change: "cp|rsync * gs://*",
      "open-access": "iam|acl ch|set .. all*|All*|public*",
      destroy: "rsync * gs://* -d",
      dryRun: "rsync -n",
      moreTargets: gcloudTargets,
    },
    {
      names: "bq",
      on: "database",
      options: "--project_id,--project= --location= --format=",
      verbAt: [0, 0],
      read: "head",
      destroy: "load --replace",
      dryRun: "--dry_run",
      judge: (call) =>
        call.operands[0] === "query" && !call.options.has("--replace")
          ? sql(call, inputTexts(call, call.operands.slice(1), []))
          : undefined,
      moreTargets: gcloudTargets,
    },
    {
      names: "az",
      options:
        "-s,--subscription= -g,--resource-group= -n,--name= -o,--output= --query= -l,--location= -m,--method= --mode=",
      local: "account set|clear, config|configure|extension|bicep|upgrade, aks get-credentials",
      read: "rest !--method, rest --method=get|GET",
      secret: `keyvault secret show, account get-access-token, .. keys list, .. credential show, .. show-connection-string,
        .. list-keys|list-publishing-credentials|list-publishing-profiles, ad sp create-for-rbac`,
      deploy:
        "deployment|stack * create, webapp|functionapp deployment source config-zip, containerapp update, aks upgrade",
      "open-access": "role assignment create",
      destroy:
        "rest --method=delete|DELETE, deployment * create --mode=Complete|complete, storage blob sync --delete-destination",
      dryRun: "--what-if",
      selects: { "account set": "azure-subscription" },
      targets: ["-g"],
      moreTargets: azureTargets,
    },
    {
      names: "azd",
      options: "-e,--environment=",
      local: "env|config|auth|package|restore",
      deploy: "provision",
      destroy: "down",
      secret: "env get-values, auth token",
      dryRun: "--preview",
      targets: ["-e $AZURE_ENV_NAME .azure/config.json:defaultEnvironment"],
    },
    {
      names: "rclone",
      options: "-n,--dry-run --config= --exclude= --include=",
      local: "config|listremotes",
      read: "ls*|size|tree|about|check|cat|ncdu, copy|copyto|sync *:*",
      secret: "config show|dump",
      change: "copy|copyto|move|moveto * *:*",
      destroy: "delete|deletefile|purge|cleanup *:*, sync * *:*",
      otherwise: "local",
      moreTargets: ({ operands }) => operands.map((operand) => operand.match(/^([\w-]+):/)?.[1]),
    },
    {
      names: "s3cmd s5cmd azcopy b2",
      options: "--profile=",
      destroy: "sync --delete*",
      targets: ["--profile $AWS_PROFILE =default"],
    },
    {
      names: "mc mcli",
      read: "ls|cat|stat|du|find",
      change: "cp|mv|mb|mirror",
      destroy: "rm|rb, mirror --remove",
      otherwise: "local",
      moreTargets: ({ operands }) => [operands.at(-1)?.split("/")[0]],
    },
    {
      names: "doctl hcloud linode-cli vultr-cli scw oci ibmcloud openstack civo aliyun exo",
      options: "--context= --profile= -o,--output= --format=",
      local: "auth|config|configure|context",
      secret: "auth token",
      deploy: ".. create-deployment",
      destroy: ".. rebuild",
      targets: ["--context --profile $DIGITALOCEAN_CONTEXT $HCLOUD_CONTEXT $OS_CLOUD =default"],
    },
    {
      names: "restic borg",
      options: "-r,--repo=",
      read: "snapshots|restore|extract|mount",
      destroy: "forget",
      targets: ["-r $RESTIC_REPOSITORY $BORG_REPO"],
    },
  ]);
}
