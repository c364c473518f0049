// Rules on systems and secrets, in a project whose tools each have their own settings. Model-labelled.
import { expect, test } from "vitest";
import { diskHost } from "../../src/host/machine/disk.ts";
import { judge } from "../../src/knowledge/policy/judge.ts";
import { parsePolicy } from "../../src/knowledge/policy/load.ts";
import { scratch } from "../support/scratch.ts";

const kubeconfig = (current) =>
  `current-context: ${current}\ncontexts:\n- { name: dev, context: { cluster: a } }\n- { name: prod-eu, context: { cluster: b } }\n`;

const FILES = {
  ".gitignore": ".env*\n.terraform\n",
  ".env": "DATABASE_URL=postgres://app@localhost/shop_dev\n",
  ".env.live": "export DB_HOST=db.prod.example # main\nexport DATABASE_URL=postgres://app@$DB_HOST/shop\n",
  ".env.circle": "A=$B\nB=$A\nDATABASE_URL=postgres://$A/shop\n",
  "k8s/eu/kustomization.yaml": "namespace: prod\n",
  ".env.remote": "DATABASE_URL='postgres://app@db.prod.example/shop'\nAWS_PROFILE=prod\n",
  ".firebaserc": '{"projects":{"default":"shop-dev","live":"shop-prod"}}',
  "prisma/schema.prisma": 'datasource db {\n  provider = "postgresql"\n  url = env("DATABASE_URL")\n}\n',
  "alembic.ini": "[alembic]\nsqlalchemy.url = postgresql://app@db.prod.example/shop\n",
  "flyway.conf": "flyway.url=jdbc:postgresql://db.prod.example/shop\n",
  "fly.toml": 'app = "shop-staging"\n',
  "fly.live.toml": 'app = "shop-prod"\n',
  "infra/.terraform/environment": "prod",
  "infra/main.tf": "",
  "k8s/live.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n  namespace: prod\n",
  "k8s/products.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: products\n",
  "~/.kube/config": kubeconfig("dev"),
  "~/.kube/live": kubeconfig("prod-eu"),
  "~/.my.cnf": "[client]\nhost=db.prod.example\n",
  "~/.pg_service.conf": "[live]\nhost=db.prod.example\ndbname=shop\n",
  "~/.docker/config.json": '{"currentContext":"prod-swarm"}',
  "~/.config/gcloud/active_config": "work",
  "~/.config/gcloud/configurations/config_work": "[core]\nproject = shop-dev\n",
  "~/.config/gcloud/configurations/config_live": "[core]\nproject = shop-prod\n",
};

/** Each line is `stop` or `pass`, then a command, or an MCP tool and its input. */
function holds(pattern, lines, env = {}) {
  const repo = scratch(FILES);
  repo.git("remote", "add", "origin", "git@github.com:acme/shop.git");
  repo.git("remote", "add", "heroku", "https://git.heroku.com/shop-staging.git");
  const text = `version = 1\n[[rule]]\nid = "r"\nsay = "No."\ndeny = [{ ${pattern} }]`;
  const { policy } = parsePolicy(text, repo.at("cerrojo.toml"));
  const context = { host: diskHost({ env: { ...repo.env, ...env } }), cwd: repo.root, findSecrets: () => [] };
  const wrong = lines.match(/(stop|pass) .*/g).filter((line) => {
    const [, name, input] = line.match(/^.{5}(mcp__\S+) (.*)/) ?? [];
    const action = name ? { kind: "tool", name, input: JSON.parse(input) } : { kind: "shell", command: line.slice(5) };
    return line.startsWith("stop") !== Boolean(judge(policy, [action], context).refusal);
  });
  expect(wrong).toEqual([]);
}

test("production is read-only, wherever its name comes from", () =>
  holds(
    'effect = "operate", does = ["change", "destroy"], targets = ["*prod*"]',
    `
stop set -a; . ./.env.live; set +a; psql "$DATABASE_URL" -c 'DELETE FROM a WHERE id = 1'
pass . ./.env.live; . ./.env; psql "$DATABASE_URL" -c 'DELETE FROM a WHERE id = 1'
stop . ./.env; . ./.env.live; psql "$DATABASE_URL" -c 'TRUNCATE a'
stop npx dotenv -e .env.remote -- prisma migrate deploy
pass npx dotenv -e .env -- prisma migrate deploy
stop PGHOST=localhost PGSERVICE=live psql -c 'INSERT INTO a VALUES (1)'
pass PGSERVICE=live psql -h localhost -c 'INSERT INTO a VALUES (1)'
stop psql 'postgresql:///shop?host=db.prod.example' -c 'CREATE INDEX ON a (b)'
pass psql -h localhost -U prod_reader shop -c 'UPDATE products SET a = 1 WHERE id = 2'
stop pg_dump -h localhost shop | psql -h db.prod.example shop
pass pg_dump -h db.prod.example shop | psql -h localhost shop
stop mysql shop -e 'UPDATE a SET b = 1 WHERE id = 2'
pass mysql -h127.0.0.1 shop -e 'UPDATE a SET b = 1 WHERE id = 2'
stop redis-cli -u rediss://cache.prod.example:6380/0 SET a 1
pass redis-cli SET prod:flag 1
stop mongosh mongodb://a.example,b.prod.example/shop --eval 'db.a.insertOne({})'
pass mongosh mongodb://b.prod.example/shop --eval 'db.a.find({ state: "drop" }).limit(1)'
stop alembic upgrade head
pass alembic history
stop flyway migrate
pass flyway -url=jdbc:postgresql://localhost/shop migrate
stop KUBECONFIG=~/.kube/live:~/.kube/config kubectl rollout restart deploy/api
pass KUBECONFIG=~/.kube/live kubectl --kubeconfig ~/.kube/config rollout restart deploy/api
stop kubectl apply -f k8s/live.yaml
pass kubectl apply -f k8s/products.yaml
stop cat k8s/live.yaml | kubectl apply -f -
stop kubectl apply -k k8s/eu
pass kubectl apply -f k8s/missing.yaml
stop . ./.env.circle; psql "$DATABASE_URL" -c 'TRUNCATE a'
stop HELM_KUBECONTEXT=prod-eu helm upgrade api ./chart
pass HELM_NAMESPACE=prod helm upgrade api ./chart -n dev
stop for c in dev prod-eu; do kubectl --context $c scale deploy/api --replicas 0; done
pass (export AWS_PROFILE=prod; aws s3 ls); aws s3 cp a s3://b/a
stop aws-vault exec prod -- aws lambda update-function-code --function-name a --zip-file fileb://a.zip
pass export AWS_PROFILE=prod; unset AWS_PROFILE; aws sqs send-message --queue-url a --message-body b
stop gcloud --configuration live run deploy api --source .
pass CLOUDSDK_CORE_PROJECT=shop-prod gcloud run deploy api --project shop-dev
stop gcloud config configurations activate live && gcloud app deploy
pass gcloud run deploy products --source .
stop cd infra && tofu apply -auto-approve
pass cd infra && terraform workspace select dev && terraform apply
stop fly deploy -c fly.live.toml
pass fly deploy
stop firebase deploy -P live
pass firebase deploy --only hosting
stop heroku config:set A=1 --app=shop-prod
pass heroku config:set NODE_ENV=production
stop docker restart api
pass docker --context default restart products
stop pulumi up -s acme/shop/prod --yes
pass pulumi preview -s prod
stop npx wrangler deploy --env production
pass npx serverless deploy --stage dev
stop mcp__kubernetes__kubectl_delete {"resourceType":"pod","name":"a","namespace":"prod"}
pass mcp__kubernetes__kubectl_get {"resourceType":"pods","namespace":"prod"}
`,
  ));

test("only local databases may change", () =>
  holds(
    'effect = "operate", on = ["database"], does = ["change", "destroy"], except = ["localhost", "127.0.0.1"]',
    `
stop psql -c 'TRUNCATE a'
pass psql -h /var/run/postgresql -c 'TRUNCATE a'
stop npx prisma db push
pass env -u DATABASE_URL npx prisma db push
stop psql -c 'WITH d AS (DELETE FROM a WHERE b RETURNING *) SELECT * FROM d'
pass psql -c 'EXPLAIN DELETE FROM a'
stop pg_restore -d shop backup.dump
pass pg_restore --list backup.dump
stop psql -h localhost -c 'SELECT 1' && createdb copy
pass mysql --no-defaults -e 'DROP TABLE a'
`,
    { PGHOST: "db.example", DATABASE_URL: "postgres://db.example/shop" },
  ));

test("one repository on a forge is left alone", () =>
  holds(
    'effect = "operate", on = ["forge"], does = ["change", "destroy"], targets = ["acme/*"]',
    `
stop gh api repos/acme/shop/issues -f title=a
pass gh api -X GET repos/acme/shop/issues -f state=open
stop GH_REPO=ana/shop gh issue close 1 -R github.com/acme/shop
pass GH_REPO=ana/shop gh issue create -t acme/shop -b a
stop mcp__github__merge_pull_request {"owner":"acme","repo":"shop","pullNumber":1}
pass mcp__github__pull_request_read {"method":"get","owner":"acme","repo":"shop","pullNumber":1}
stop mcp__github__issue_write {"method":"create","owner":"acme","repo":"shop","title":"a"}
pass mcp__github__add_issue_comment {"owner":"ana","repo":"shop","body":"acme/shop"}
`,
  ));

test("MCP tools destroy as their commands do", () =>
  holds(
    'effect = "operate", does = ["destroy"]',
    `
stop mcp__supabase__apply_migration {"project_id":"a","name":"b","query":"alter table a drop column b"}
pass mcp__supabase__execute_sql {"project_id":"a","query":"select 'drop table a'"}
stop mcp__neon__run_sql_transaction {"sqlStatements":["select 1","truncate a"]}
pass mcp__sqlite__write_query {"query":"delete from a where id = 1"}
stop mcp__mongodb__drop-collection {"database":"a","collection":"b"}
pass mcp__slack__post_message {"text":"DROP TABLE a"}
`,
  ));

test("secrets are used, but not shown", () =>
  holds(
    'effect = "reveal-secret"',
    `
stop env | grep -i stripe
pass env | grep '^NODE_'
stop node -p process.env.STRIPE_SECRET_KEY
pass node -p '!!process.env.STRIPE_SECRET_KEY'
stop python3 -c 'import os; print(dict(os.environ))'
pass python3 -c 'import os; print("STRIPE_SECRET_KEY" in os.environ)'
stop T=$(gh auth token); echo "token: $T"
pass gh auth token | docker login ghcr.io -u a --password-stdin
stop kubectl get secret db -o jsonpath='{.data.password}' | base64 -d
pass kubectl get secrets -o name
stop aws ssm get-parameter --name /db/password --with-decryption
pass aws secretsmanager describe-secret --secret-id db
stop echo "$DATABASE_URL"
pass printenv STRIPE_SECRET_KEY | wc -c
stop docker inspect api --format '{{json .Config.Env}}'
pass docker inspect -f '{{.State.Health.Status}}' api
`,
    { STRIPE_SECRET_KEY: "made-up-7f3a9c1e5b", NODE_ENV: "test", DATABASE_URL: "postgres://a:made-up@db.example/b" },
  ));
