// Runs real clients in the jail, against a database or a stand-in on loopback, and compares what they do with what we predict.
import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { effectsOf } from "../../src/effects/effects-of.ts";
import { judgeSql } from "../../src/effects/systems/sql.ts";
import { quoteWord } from "../../src/syntax/shell/quote.ts";
import { jail } from "../../tools/lib/jail.mjs";
import { hasSystemClient } from "../support/needs.ts";
import { scratch } from "../support/scratch.ts";

async function inJail(repo, script) {
  const prefix = process.env.SYSTEM_CLIENTS;
  fs.writeFileSync(`${repo.top}/passwd`, "me:x:1000:1000::/case/home:/bin/bash\n");
  const run = await jail(repo.top, ["bash", "-c", `PATH=${prefix}/bin:$PATH\n${script}`], {
    readOnly: { [prefix]: prefix, "/etc/passwd": `${repo.top}/passwd` },
  });
  return run.stdout.trimEnd().split("\n");
}

const byKey = (keys, values) => Object.fromEntries(keys.map((key, at) => [key, values[at]]));

describe("what a statement does", () => {
  const COMMON = [
    ...[
      "SELECT * FROM orders",
      "select 'DROP TABLE orders'",
      "-- DROP TABLE orders\nSELECT 1",
      "EXPLAIN DELETE FROM orders",
    ],
    ...[
      "DROP TABLE orders",
      "delete/**/from orders",
      "DELETE FROM orders WHERE id = 1",
      "DELETE FROM orders WHERE 1=1",
    ],
    ...[
      "DELETE FROM orders /* WHERE id = 1 */",
      "UPDATE orders SET note = 'where'",
      "UPDATE orders SET note = 'x' WHERE id = 1",
    ],
    "UPDATE orders SET note = (SELECT 'x' WHERE 1 < 2)",
    "INSERT INTO orders VALUES (9, 'it''s; DROP TABLE orders')",
    "INSERT INTO orders VALUES (9, 'a\\'); DROP TABLE orders; --')",
    "INSERT INTO orders VALUES (1, 'x') ON CONFLICT (id) DO UPDATE SET note = 'x'",
    "WITH old AS (SELECT id FROM orders WHERE id = 1) DELETE FROM orders",
    "WITH old AS (SELECT 1 AS id) DELETE FROM orders WHERE id IN (SELECT id FROM old)",
    ...[
      "ALTER TABLE orders DROP COLUMN note",
      "ALTER TABLE orders ADD COLUMN paid int",
      'CREATE TABLE "drop table" (a int)',
    ],
  ];
  const SEED =
    "CREATE TABLE orders (id int PRIMARY KEY, note text NOT NULL); INSERT INTO orders VALUES (1, 'kept'), (2, 'kept')";
  // Destroyed means that no row of the seed is left whole.
  const compare = (reset, run, dump) => (statement) =>
    `${reset}; before=$(${dump}); ${run} ${quoteWord(statement)} >&2 || echo -n 'failed '
    after=$(${dump}); if [ "$before" = "$after" ]; then echo read; elif [[ $after = *kept* ]]; then echo change; else echo destroy; fi`;
  const predicted = (statements, dialect) =>
    byKey(
      statements,
      statements.map((one) => judgeSql(one, dialect).does),
    );

  test.runIf(hasSystemClient("initdb"))("in PostgreSQL", { timeout: 60_000 }, async () => {
    const statements = [
      ...COMMON,
      ...[
        "TRUNCATE orders",
        "DROP SCHEMA public CASCADE",
        "EXPLAIN ANALYZE DELETE FROM orders",
        "SELECT * FROM orders FOR UPDATE",
      ],
      ...["SELECT * INTO copy FROM orders", "SELECT $a$; DROP TABLE orders$a$", "SELECT E'\\'; DROP TABLE orders; --'"],
      ...[
        "DO $$ BEGIN DELETE FROM orders; END $$",
        "DO $$ BEGIN EXECUTE 'TRUNCATE orders'; END $$",
        "COPY orders TO STDOUT",
      ],
      "WITH gone AS (DELETE FROM orders RETURNING id) SELECT * FROM gone WHERE id = 1",
      "CREATE FUNCTION wipe() RETURNS void AS $$ DELETE FROM orders $$ LANGUAGE sql",
      "ALTER TABLE orders ALTER note DROP NOT NULL",
    ];
    const reset = `psql -qc "DROP SCHEMA IF EXISTS public CASCADE; CREATE SCHEMA public; ${SEED}"`;
    const script = `export PGHOST=/tmp PGDATABASE=postgres; initdb -N /tmp/data >&2
      pg_ctl -D /tmp/data -o "-k /tmp -h '' -F" start >&2
      ${statements.map(compare(reset, "psql -qc", "pg_dump | grep -v restrict")).join("\n")}`;
    expect(byKey(statements, await inJail(scratch(), script))).toEqual(predicted(statements, "postgres"));
  });

  test.runIf(hasSystemClient("sqlite3"))("in SQLite", async () => {
    const statements = [...COMMON, "CREATE TRIGGER t AFTER INSERT ON orders BEGIN SELECT 1; DELETE FROM orders; END"];
    const each = compare(
      `rm -f a.db; sqlite3 a.db "${SEED}"`,
      `sh -c 'printf "%s;" "$0" | sqlite3 a.db'`,
      "sqlite3 a.db .dump",
    );
    const script = statements.map(each).join("\n");
    expect(byKey(statements, await inJail(scratch(), script))).toEqual(predicted(statements, "sqlite"));
  });
});

/** Answers just enough for a client to send its request, and logs each request on a line. */
const STAND_IN = `const pod = { apiVersion: "v1", kind: "Pod", metadata: { name: "a" } };
const resources = [{ name: "pods", singularName: "pod", kind: "Pod", namespaced: true, verbs: ["get", "delete", "patch"] }];
const answers = { api: { versions: ["v1"] }, apis: { groups: [] }, v1: { groupVersion: "v1", resources } };
const serve = async (request, response) => {
  let body = "";
  for await (const part of request) body += part;
  const line = [request.method, request.url, request.headers.authorization, request.headers["x-amz-target"], body].join(" ");
  require("fs").appendFileSync("/tmp/log", line.replaceAll("\\n", " ") + "\\n");
  response.setHeader("content-type", "application/json");
  response.end(JSON.stringify(answers[request.url.split("?")[0].split("/").at(-1)] ?? pod));
};
require("http").createServer(serve).listen("/tmp/socket", () => require("http").createServer(serve).listen(8080, "127.0.0.1", () => console.log()));`;

const byMethod = (request) =>
  /^GET|dryRun|"query":"query/.test(request) ? "read" : request.startsWith("DELETE") ? "destroy" : "change";

/** `report` is shell text that prints one line after each command, and `observe` gives the class and a target from it. */
async function agrees({ repo, start = "", commands, report = "tail -n 1 /tmp/log; : >/tmp/log", observe }) {
  const host = repo.host();
  const predicted = commands.map((command) => {
    const effect = effectsOf(host, repo.root, [{ kind: "shell", command }]).findLast(({ kind }) => kind === "operate");
    return { does: effect.does, names: effect.targets().names };
  });
  const runs = commands.map((command) => `(${command}) >&2; echo "$(${report})"`);
  const lines = await inJail(repo, [`read -r < <(node -e ${quoteWord(STAND_IN)} 2>&1)`, start, ...runs].join("\n"));
  const observed = lines.map(observe).map(([does, ...names]) => ({ does, names: expect.arrayContaining(names) }));
  expect(byKey(commands, predicted)).toEqual(byKey(commands, observed));
}

describe("the verb, and which setting wins", { timeout: 60_000 }, () => {
  test.runIf(hasSystemClient("psql"))("psql", () =>
    agrees({
      repo: scratch({ "~/.pg_service.conf": "[reports]\nhost=service.invalid\n" }),
      commands: [
        ...[
          "psql",
          "psql -h option.invalid",
          "psql -h option.invalid postgres://address.invalid/a",
          "psql service=reports",
        ],
        ...[
          "psql -h option.invalid -d 'host=words.invalid'",
          "psql -h option.invalid service=reports",
          "psql postgres:///a",
        ],
      ].map((command) => `PGHOST=variable.invalid ${command} 2>/tmp/log`),
      report: "head -n 1 /tmp/log",
      observe: (line) => ["read", line.match(/\w+\.invalid/)?.[0]],
    }),
  );

  const kubeconfig = (current, ...names) =>
    JSON.stringify({
      "current-context": current,
      contexts: names.map((name) => ({ name, context: { cluster: name, namespace: `${name}-space` } })),
      clusters: names.map((name) => ({ name, cluster: { server: `http://127.0.0.1:8080/${name}` } })),
    });
  test.runIf(hasSystemClient("kubectl"))("kubectl", () =>
    agrees({
      repo: scratch({ "~/.kube/config": kubeconfig("one", "one", "two"), "other.json": kubeconfig("three", "three") }),
      commands: [
        ...["kubectl get pod a", "kubectl --context two label pod a b=c", "kubectl -n delete get pod a"],
        ...["server", "none"].map((mode) => `kubectl delete pod a --wait=false --dry-run=${mode}`),
        "KUBECONFIG=other.json:$HOME/.kube/config kubectl annotate pod a b=c",
        "KUBECONFIG=other.json kubectl --kubeconfig ~/.kube/config get pod a",
        "kubectl config use-context two && kubectl get pod a",
      ],
      observe: (line) => [
        byMethod(line),
        ...(line.match(/ \/(\w+)\/api\/v1\/namespaces\/([\w-]+)/)?.slice(1) ?? ["no request"]),
      ],
    }),
  );

  const profile = (name) => `[${name === "default" ? "" : "profile "}${name}]
region = eu-west-1\nendpoint_url = http://127.0.0.1:8080\naws_access_key_id = ${name}\naws_secret_access_key = made-up\n`;
  test.runIf(hasSystemClient("aws"))("aws", () =>
    agrees({
      repo: scratch({ "~/.aws/config": ["default", "one", "two"].map(profile).join("") }),
      start: "export AWS_EC2_METADATA_DISABLED=true",
      commands: [
        "aws s3 rm s3://bucket/a",
        "AWS_PROFILE=one aws --profile two s3 mb s3://bucket",
        "AWS_PROFILE=one AWS_DEFAULT_PROFILE=two aws s3api get-bucket-policy --bucket delete",
      ],
      observe: (line) => [byMethod(line), line.match(/Credential=(\w+)/)?.[1]],
    }),
  );

  test.runIf(hasSystemClient("gh"))("gh", () => {
    const repo = scratch({ "~/.config/gh/config.yml": 'version: "1"\nhttp_unix_socket: /tmp/socket\n' });
    repo.git("remote", "add", "origin", "http://github.localhost/ana/shop.git");
    repo.git("remote", "add", "upstream", "http://github.localhost/acme/shop.git");
    return agrees({
      repo,
      start: "export GH_HOST=github.localhost GH_TOKEN=made-up GH_NO_UPDATE_NOTIFIER=1",
      commands: [
        ...["gh variable delete A", "GH_REPO=env/shop gh variable delete A", "gh repo delete other/shop --yes"],
        ...["GH_REPO=env/shop gh secret list -R option/shop", "gh api repos/{owner}/{repo}/issues -f title=a"],
        ...["gh api -X GET repos/path/shop/issues -f state=open", "GH_REPO=env/shop gh api -X DELETE repos/path/shop"],
      ],
      observe: (line) => [byMethod(line), line.match(/repos\/(\w+\/\w+)/)?.[1]],
    });
  });

  test.runIf(hasSystemClient("tofu"))("OpenTofu", () =>
    agrees({
      repo: scratch({
        "main.tf": 'resource "terraform_data" "a" { input = timestamp() }',
        ".terraform/environment": "one",
      }),
      start: "mkdir -p terraform.tfstate.d/{one,two}; touch /tmp/mark",
      commands: [
        ...["tofu apply -auto-approve", "tofu plan -destroy", "TF_WORKSPACE=two tofu apply -auto-approve"],
        ...["tofu apply -destroy -auto-approve", "tofu workspace select two && tofu state rm terraform_data.a"],
      ],
      report:
        "for file in $(find . -name terraform.tfstate -newer /tmp/mark); do echo $file $(grep -c terraform_data $file); done | grep . || echo .; touch /tmp/mark",
      observe: (line) => (line === "." ? ["read"] : [line.includes(" 0") ? "destroy" : "change", line.split("/")[2]]),
    }),
  );
});
