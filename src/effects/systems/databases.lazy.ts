import { absolute } from "../context.ts";
import { kindOf, read } from "../files.ts";
import { linesOf } from "../flow.ts";
import { hole, isKnown } from "../unknown.ts";
import { judgeRedis, judgeSnippet } from "./queries.ts";
import type { Dialect } from "./sql.ts";
import { inputTexts, judgeInput, sqlClient } from "./statements.ts";
import { asHost, firstOf, LOCALHOST, partsOf, sectionOf, settingOf, settingsIn, withDotenvValues } from "./targets.ts";
import type { Classification, Tool, ToolCall } from "./tool.ts";
import { withDefaults } from "./tool.ts";
import { mostSevere } from "./verbs.ts";

/** libpq takes each setting from the address, then the options, then the service file, then the environment. */
function postgresTargets(call: ToolCall, named: string | undefined): (string | undefined)[] {
  const value = named && withDotenvValues(call, named);
  const address = value ? partsOf(value) : undefined;
  if (value && !address && !isKnown(value)) return [value, asHost(firstOf(call, "-h"))];
  const service = value?.match(/\bservice=([\w.-]+)/)?.[1] ?? firstOf(call, "$PGSERVICE");
  const services = service && settingsIn(call, firstOf(call, "$PGSERVICEFILE") ?? "~/.pg_service.conf");
  const stored = (key: string): string | undefined => settingOf(sectionOf(services, service ?? ""), key);
  const hosts =
    address?.hosts.join(",") || firstOf(call, "-h") || stored("host") || firstOf(call, "$PGHOST $PGHOSTADDR");
  const database = (address ? address.database : value) ?? stored("dbname") ?? firstOf(call, "$PGDATABASE");
  return [asHost(hosts) ?? (service && !services ? hole("the service's host") : LOCALHOST), database, service];
}

const POSTGRES = "-h,--host= -p,--port= -U,--username= -d,--dbname=";
const inDatabase = (call: ToolCall) => postgresTargets(call, firstOf(call, "-d #1"));

/** MySQL's option files win over the environment, and the command line over both. */
function mysqlTargets(call: ToolCall): (string | undefined)[] {
  const only = call.options.value("--defaults-file");
  const usual = ["/etc/my.cnf", "/etc/mysql/my.cnf", ...call.options.values("--defaults-extra-file"), "~/.my.cnf"];
  const files = call.options.has("--no-defaults") ? [] : only ? [only] : usual;
  const sections = files.flatMap((file) =>
    ["client", call.name].map((name) => sectionOf(settingsIn(call, file), name)),
  );
  const stored = (key: string): string | undefined => sections.map((text) => settingOf(text, key)).findLast(Boolean);
  const login = call.options.value("--login-path");
  const host =
    firstOf(call, "-h") ?? (login && hole("the login path's host")) ?? stored("host") ?? firstOf(call, "$MYSQL_HOST");
  const database = firstOf(call, call.name.endsWith("admin") ? "#2" : "-D #1") ?? stored("database");
  return [database?.includes("://") ? undefined : (asHost(host) ?? LOCALHOST), database, login];
}

const MYSQL = `-h,--host= -P,--port= -u,--user= -p,--password? -D,--database= -S,--socket= -e,--execute= --init-command=
  --defaults-file= --defaults-extra-file= --login-path= --protocol= --default-character-set= -r,--result-file=`;

/** A database in memory, in the temporary folder or in a file that does not exist yet has nothing to lose. */
function judgeFileDatabase(call: ToolCall): Classification {
  const [file = ":memory:", ...statements] = call.operands;
  const inline = [...call.options.values("-cmd", "-c"), ...statements];
  const texts = inputTexts(
    call,
    inline,
    call.options.values("-init", "-f"),
    statements.length === 0 && !call.options.has("-c"),
  );
  const judged = judgeInput(call, texts, "sqlite");
  if (/^(file:)?:memory:|^$/.test(file) && !texts.some((text) => /\battach\b/i.test(text))) return { does: "local" };
  if (call.options.has("-readonly", "--readonly") || /[?&]mode=ro\b/.test(file)) return { does: "read" };
  const path = absolute(call, file.replace(/^file:|\?.*/g, ""));
  const { host, disk, start: project } = call.world;
  const isScratch = path.startsWith("/tmp/") && !path.startsWith(`${host.repository(project)?.root ?? project}/`);
  const isNew = isKnown(path) && !disk.unsure && !kindOf(call, path) && !file.includes(":memory:");
  return (isScratch || isNew) && judged.does !== "read" ? { does: "change", words: judged.words } : judged;
}

function judgeRedisCall(call: ToolCall): Classification {
  if (call.options.has("--eval")) return judgeRedis(["EVAL", read(call, call.options.value("--eval") ?? "").text()]);
  if (call.operands.length > 0) return judgeRedis(call.operands);
  const lines = linesOf(call.stdin.text()).filter((line) => line.trim());
  return mostSevere(lines.map((line) => judgeRedis(line.trim().split(/\s+/))));
}

const isScript = (operand: string): boolean => /\.(m?js|mongodb)$/.test(operand);
const MONGO = `-h,--host= --port= -u,--username= -p,--password= --authenticationDatabase= --eval= -f,--file= --uri= -d,--db=
  -c,--collection= -o,--out=`;

function mongoTargets(call: ToolCall): (string | undefined)[] {
  const named = firstOf(call, "--uri") ?? call.operands.find((operand) => !isScript(operand));
  const value = named && withDotenvValues(call, named);
  if (value && (value.includes("://") || !isKnown(value))) return [value, firstOf(call, "-d")];
  const isShell = /^mongo(sh)?$/.test(call.name);
  if (isShell && value && /[/:.]/.test(value)) return [`//${value}`];
  return [asHost(firstOf(call, "-h =localhost")?.replace(/^.*\//, "")), isShell ? value : firstOf(call, "-d")];
}

/** A client that takes its statements from options, files or standard input. */
const client = (names: string, dialect: Dialect, options: string, targets: readonly string[]): Tool => ({
  names,
  on: "database",
  options,
  judge: sqlClient(dialect, "--sql", "--script"),
  targets,
});

export function databaseTools(): readonly Tool[] {
  return withDefaults({ on: "database" }, [
    {
      names: "psql pgcli",
      options: `${POSTGRES} -c,--command= -f,--file= -v,--set,--variable= -o,--output= -F,--field-separator= -P,--pset= -L= -R= -T=`,
      judge: sqlClient("postgres", "-c", "-f"),
      moreTargets: inDatabase,
    },
    {
      names: "dropdb dropuser pg_dropcluster pg_resetwal",
      options: POSTGRES,
      otherwise: "destroy",
      moreTargets: inDatabase,
    },
    {
      names: "createdb createuser vacuumdb reindexdb clusterdb pgbench",
      options: `${POSTGRES} -O,--owner= -T,--template= -E,--encoding=`,
      otherwise: "change",
      moreTargets: inDatabase,
    },
    {
      names: "pg_dump pg_dumpall pg_isready pg_basebackup",
      options: `${POSTGRES} -f,--file= -F,--format= -t,--table= -T,--exclude-table= -n,--schema= -j,--jobs= -Z= -D=`,
      otherwise: "read",
      moreTargets: inDatabase,
    },
    {
      names: "pg_restore",
      options: `${POSTGRES} -c,--clean -l,--list -f,--file= -F,--format= -t,--table= -n,--schema= -j,--jobs= -L=`,
      local: "!-d, -l -d",
      destroy: "--clean -d",
      otherwise: "change",
      moreTargets: (call) => postgresTargets(call, firstOf(call, "-d")),
    },
    {
      names: "mysql mariadb mycli mysqlsh",
      options: `${MYSQL} --file=`,
      judge: sqlClient("mysql", "-e --init-command", "--file"),
      moreTargets: mysqlTargets,
    },
    {
      names: "mysqldump mariadb-dump mysqlshow mysqlcheck",
      options: MYSQL,
      otherwise: "read",
      moreTargets: mysqlTargets,
    },
    {
      names: "mysqladmin mariadb-admin",
      options: MYSQL,
      read: "ping|status|version|processlist|variables|extended-status",
      destroy: "drop",
      otherwise: "change",
      moreTargets: mysqlTargets,
    },
    {
      names: "sqlite3 sqlite duckdb litecli",
      options: "-cmd,--cmd= -init,--init= -separator= -newline= -nullvalue= -c,-s,-e= -f=",
      unbundled: true,
      judge: judgeFileDatabase,
      targets: ["host =localhost"],
    },
    {
      names: "redis-cli valkey-cli keydb-cli",
      options:
        "-h= -p= -a,--pass= -n= -u= -s= -r= -i= -d= --user= --pattern= --count= --eval= --rdb= --cacert= --cert= --key= --sni=",
      optionsFirst: true,
      judge: judgeRedisCall,
      targets: ["host -u -h =localhost"],
    },
    {
      names: "mongosh mongo",
      options: MONGO,
      judge(call) {
        const [inline, files] = [
          call.options.values("--eval"),
          [...call.options.values("-f"), ...call.operands.filter(isScript)],
        ];
        return mostSevere(inputTexts(call, inline, files).map(judgeSnippet));
      },
      moreTargets: mongoTargets,
    },
    { names: "mongodump mongoexport mongostat", options: MONGO, otherwise: "read", moreTargets: mongoTargets },
    {
      names: "mongorestore mongoimport",
      options: MONGO,
      destroy: "--drop",
      otherwise: "change",
      dryRun: "--dryRun",
      moreTargets: mongoTargets,
    },
    client("sqlcmd", "postgres", "-Q,-q,--query,--sql= -i,--script= -S,--server= -d= -U= -P= -o= -h= -s=", [
      "host -S $SQLCMDSERVER =localhost",
      "-d $SQLCMDDBNAME",
    ]),
    client(
      "clickhouse-client clickhouse",
      "mysql",
      "-q,--query,--sql= --queries-file,--script= -h,--host= -d,--database= -u,--user= --password= --port=",
      ["host -h $CLICKHOUSE_HOST =localhost", "-d"],
    ),
    client("cqlsh", "postgres", "-e,--execute,--sql= -f,--file,--script= -k,--keyspace= -u= -p=", [
      "host #1 $CQLSH_HOST =localhost",
      "-k",
    ]),
    client("cockroach", "postgres", "-e,--execute,--sql= -f,--file,--script= --url= --host= -d,--database=", [
      "host --url --host $COCKROACH_URL $COCKROACH_HOST =localhost",
      "-d",
    ]),
    client(
      "snowsql snow",
      "postgres",
      "-q,--query,--sql= -f,--filename,--script= -c,--connection= -a,--accountname,--account= -d,--dbname,--database=",
      ["-c -a $SNOWSQL_ACCOUNT", "-d"],
    ),
    client(
      "trino presto spark-sql beeline",
      "postgres",
      "-e,--execute,--sql= -f,--file,--script= -u,--server= --catalog= --schema=",
      ["host --server =localhost", "--catalog", "--schema"],
    ),
    client("usql sqlplus", "postgres", "-c,--command,--sql= -f,--file,--script=", ["host #1"]),
    {
      names: "cypher-shell",
      options: "-a,--address,--uri= -u= -p= -d,--database= -f,--file=",
      judge(call) {
        const text = inputTexts(call, call.operands, call.options.values("-f"))
          .join(";")
          .replace(/'[^']*'|"[^"]*"/g, "");
        if (/\bDROP\s+DATABASE|MATCH\s*\([\w:]*\)\s*(DETACH\s+)?DELETE/i.test(text)) return { does: "destroy" };
        return { does: /\b(CREATE|MERGE|SET|DELETE|REMOVE|DROP)\b/i.test(text) ? "change" : "read" };
      },
      targets: ["host -a $NEO4J_URI =localhost", "-d"],
    },
    {
      names: "etcdctl",
      options: "--endpoints= --user= --cacert= --cert= --key=",
      read: "endpoint",
      change: "del",
      destroy: "del --prefix|--from-key, snapshot restore",
      targets: ["host --endpoints $ETCDCTL_ENDPOINTS =localhost"],
    },
    {
      names: "influx influxdb3",
      options: "--host= -o,--org= -t,--token=",
      read: "ping",
      targets: ["host --host $INFLUX_HOST =localhost", "-o"],
    },
    {
      names:
        "kafka-topics kafka-topics.sh kafka-consumer-groups kafka-consumer-groups.sh kafka-delete-records kafka-delete-records.sh",
      options: "--bootstrap-server= --topic= --group= --offset-json-file=",
      read: "--list|--describe",
      destroy: "--delete|--offset-json-file, --reset-offsets --execute",
      otherwise: "change",
      targets: ["host --bootstrap-server"],
    },
    {
      names: "rabbitmqctl rabbitmqadmin",
      options: "-n,--node= -p,--vhost= -H,--host=",
      read: "list*|*status|report",
      destroy: "reset|force_reset|purge*|delete*",
      otherwise: "change",
      targets: ["host -H -n =localhost", "-p"],
    },
  ]);
}
