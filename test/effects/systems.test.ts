import { describe, expect, test } from "vitest";
import { effectsOf } from "../../src/effects/effects-of.ts";
import { FAMILIES } from "../../src/effects/systems/index.ts";
import { judge } from "../../src/knowledge/policy/judge.ts";
import { parsePolicy } from "../../src/knowledge/policy/load.ts";
import { scratch } from "../support/scratch.ts";

const words = (text) => text.trim().split(/\s+/);

test("each family lists exactly the programs of its table", () => {
  for (const { tools, names, conditional } of FAMILIES)
    expect(new Set(words(`${names} ${conditional?.names ?? ""}`))).toEqual(
      new Set(tools().flatMap((tool) => words(tool.names))),
    );
});

const KUBECONFIG = `current-context: staging
contexts:
- { name: staging, context: { cluster: small, namespace: shop } }
- { name: live, context: { cluster: big } }
clusters:
- { name: big, cluster: { server: "https://k8s.prod.example:6443" } }`;

function project() {
  const repo = scratch({
    ".gitignore": ".env\n",
    ".env": 'DATABASE_URL="postgres://app:made-up@db.prod.example/shop"\r\nPORT=3000\r\n',
    "fly.toml": "app = 'shop-web'\n",
    "config/database.yml": "default: &default\n  adapter: postgresql\nproduction:\n  host: db.example\n",
    "~/.kube/config": KUBECONFIG,
    "~/.ssh/config": "Host web\n  HostName web.prod.example\n",
    "~/.pg_service.conf": "[reports]\nhost=replica.example\n",
    "~/.azure/azureProfile.json":
      '\uFEFF{"subscriptions":[{"id":"1","name":"Live","isDefault":true},{"id":"2","name":"Dev"}]}',
  });
  repo.git("remote", "add", "origin", "git@github.com:ana/shop.git");
  repo.git("remote", "add", "upstream", "https://github.com/acme/shop");
  return repo;
}

test("a call has every name that says where it lands", () => {
  const expected = {
    "psql shop": "localhost shop",
    "PGHOST=a.example psql -h b.example": "b.example",
    "psql service=reports": "replica.example reports",
    'psql "postgres://app:$PASSWORD@db.example:5432/shop?sslmode=require"': "db.example shop",
    'psql "$DATABASE_URL"': "?",
    'source .env && psql "$DATABASE_URL"': "db.prod.example shop",
    'export $(cat .env | xargs) && psql "$DATABASE_URL"': "db.prod.example shop",
    'psql "$(grep DATABASE_URL .env | cut -d= -f2)"': "db.prod.example shop",
    "npx prisma migrate deploy": "db.prod.example shop",
    "rails db:migrate": "development localhost",
    "rails db:migrate RAILS_ENV=production": "production db.example",
    "kubectl get pods": "staging small shop",
    "kubectl config use-context live && kubectl get pods": "live big k8s.prod.example",
    "kubectx live; helm list -n web": "live big k8s.prod.example web",
    "kubectl config set-context --current --namespace=web; kubectl get pods": "staging small web",
    "kubectl --context live exec db -- psql shop": "live big k8s.prod.example shop",
    "docker compose exec db psql shop": "localhost shop",
    "DOCKER_HOST=ssh://me@dock.example docker exec db psql": "dock.example",
    "docker run --rm -e PGHOST=db.example postgres psql": "db.example",
    "ssh web psql shop": "web web.prod.example shop",
    "aws s3 rm s3://prod-uploads/a": "default",
    "AWS_ACCESS_KEY_ID=a aws s3 ls": "?",
    "gcloud config set project shop-live && gcloud run services list": "shop-live",
    "az vm list": "Live 1",
    "az account set -s Dev && az vm list -g shop": "Dev 2 shop",
    "terraform -chdir=envs/live apply -var-file=eu.tfvars": "default eu envs live",
    "fly status": "shop-web",
    "gh pr list": "acme/shop",
    "gh pr view https://github.com/other/thing/pull/1": "other/thing",
    "gh api repos/{owner}/{repo}/issues": "acme/shop",
  };
  const repo = project();
  const host = repo.host();
  const found = Object.keys(expected).map((command) => {
    const last = effectsOf(host, repo.root, [{ kind: "shell", command }]).findLast(({ kind }) => kind === "operate");
    const { names, unknown } = last.targets();
    return [command, [...names, ...(unknown ? ["?"] : [])].join(" ")];
  });
  expect(Object.fromEntries(found)).toEqual(expected);
});

function answers(policyText, expected) {
  const repo = project();
  const { policy, errors } = parsePolicy(`version = 1\n${policyText}`, repo.at("cerrojo.toml"));
  expect(errors).toBeUndefined();
  const context = { host: repo.host(), cwd: repo.root, findSecrets: () => [] };
  const found = Object.keys(expected).map((call) => {
    const [, name, input] = call.match(/^(mcp__\S+) (.*)/) ?? [];
    const action = name ? { kind: "tool", name, input: JSON.parse(input) } : { kind: "shell", command: call };
    const { refusal } = judge(policy, [action], context);
    expect(refusal?.reason ?? "").not.toContain("made-up");
    return [call, refusal?.answer ?? "pass"];
  });
  expect(Object.fromEntries(found)).toEqual(expected);
}
const denying = (pattern) => `[[rule]]\nid = "r"\nsay = "No."\ndeny = [{ ${pattern} }]`;

describe("rules", () => {
  test("on targets ask where the target is not known", () =>
    answers(denying('effect = "operate", does = ["change", "destroy"], targets = ["*PROD*"]'), {
      '. ./.env; psql "$DATABASE_URL" -c "INSERT INTO a VALUES (1)"': "deny",
      'psql "$ELSEWHERE" -c "INSERT INTO a VALUES (1)"': "ask",
      'psql "$ELSEWHERE" -c "SELECT 1"': "pass",
      "kubectl scale deploy/products --replicas 2": "pass",
      "kubectl --context live never-listed-verb": "deny",
      'mcp__postgres-prod__query {"sql":"update a set b = 1 where c"}': "deny",
    }));

  test("on destroying ask about SQL that is not known", () =>
    answers(denying('effect = "operate", does = ["destroy"]'), {
      "gunzip -c dump.sql.gz | psql": "ask",
      'psql -c "$SQL"': "ask",
      "gcloud never listed things delete x": "deny",
      'mcp__github__delete_repository {"owner":"acme","repo":"shop"}': "deny",
      'mcp__github__search_code {"query":"DROP TABLE a"}': "pass",
    }));

  test("on fetch see the hosts of database and cluster clients", () =>
    answers(denying('effect = "fetch", hosts = ["*.prod.example"]'), {
      "psql -h db.prod.example": "deny",
      "kubectl --context live get pods": "deny",
      psql: "pass",
      "aws s3 ls": "pass",
    }));

  test("on a remote hold under its second name", () =>
    answers(denying('effect = "push", remotes = ["upstream"]'), {
      "git push git@github.com:Acme/shop.git HEAD:a": "deny",
      'mcp__github__push_files {"owner":"acme","repo":"shop","branch":"a"}': "deny",
      "git push origin HEAD:a": "pass",
    }));

  test("on secrets take more variables, and leave some out", () =>
    answers(denying('effect = "reveal-secret", variables = ["LICENCE*"], except = ["MAPS_TOKEN"]'), {
      "echo $LICENCE_A": "deny",
      "echo $API_TOKEN >&2": "deny",
      "echo $API_TOKEN > /tmp/t; cat /tmp/t": "deny",
      "echo $API_TOKEN > /tmp/t": "pass",
      "echo $MAPS_TOKEN": "pass",
      ". ./.env; echo $PORT": "pass",
    }));

  test("know a program that the policy describes", () =>
    answers(
      `unknown = "ask"
[[program]]
names = ["shipit", "kubectl"]
on = "cloud"
read = ["jobs peek", "delete"]
destroy = ["scrap", "sync --prune"]
dry-run = ["--plan"]
targets = ["--env $SHIPIT_ENV =dev"]
${denying('effect = "operate", does = ["destroy"], except = ["dev"]')}`,
      {
        "shipit --env live scrap": "deny",
        "SHIPIT_ENV=live shipit sync --prune": "deny",
        "shipit jobs purge --env=live": "deny",
        "shipit --env live scrap --plan": "pass",
        "shipit --env live sync": "pass",
        "SHIPIT_ENV=live shipit --env dev scrap": "pass",
        "kubectl delete pod a": "deny",
        "shipthat scrap": "ask",
      },
    ));

  test("on a tool look at its input", () =>
    answers(
      denying(`effect = "tool", names = ["mcp__tracker__*"], input = { "fields.project" = '^BILLING$', id = '^7' }`),
      {
        'mcp__tracker__edit {"id":7,"fields":{"project":["WEB","BILLING"]}}': "deny",
        'mcp__tracker__edit {"id":8,"fields":{"project":"BILLING"}}': "pass",
        'mcp__tracker__edit {"id":7,"project":"BILLING"}': "pass",
      },
    ));
});
