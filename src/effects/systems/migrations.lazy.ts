import { judgeSnippet } from "./queries.ts";
import { inputTexts, judgeInput, sqlClient } from "./statements.ts";
import { asHost, firstOf, LOCALHOST, settingOf, settingsIn } from "./targets.ts";
import type { Classification, Tool, ToolCall } from "./tool.ts";
import { withDefaults } from "./tool.ts";
import { mostSevere } from "./verbs.ts";

const ADDRESS = "host .env$DATABASE_URL .env$DB_URL .env$DB_HOST";

/** The schema says which variable holds the address. Migrations prefer the direct one. */
function prismaTargets(call: ToolCall): (string | undefined)[] {
  const schema = settingsIn(call, firstOf(call, "--schema") ?? "prisma/schema.prisma") ?? "";
  const [, variable = "DATABASE_URL", written] =
    ["directUrl", "url"]
      .map((key) => schema.match(new RegExp(`^[ \\t]*${key}\\s*=\\s*(?:env\\("(\\w+)"\\)|"(.*)")`, "m")))
      .find(Boolean) ?? [];
  return [firstOf(call, "--url") ?? written ?? firstOf(call, `.env$${variable} prisma/.env:${variable}`)];
}

function railsEnvironment(call: ToolCall): string | undefined {
  const assigned = call.operands.findLast((word) => word.startsWith("RAILS_ENV="))?.slice("RAILS_ENV=".length);
  return assigned ?? firstOf(call, "-e $RAILS_ENV $RACK_ENV =development");
}

function railsTargets(call: ToolCall): (string | undefined)[] {
  const name = railsEnvironment(call);
  const address = firstOf(call, "$DATABASE_URL");
  if (address) return [name, address];
  const sections = settingsIn(call, "config/database.yml")?.split(/^(?=\w)/m) ?? [];
  const own = [name, "default"].map((key) => sections.find((section) => section.startsWith(`${key}:`))).join("\n");
  // A value that Ruby computes starts with `<%`.
  const written = (key: string): string | undefined => settingOf(own, key)?.replace(/^<%.*/, "");
  const isOwn = name === "development" || name === "test";
  return [name, asHost(written("url") || written("host")) || (isOwn ? LOCALHOST : undefined), written("database")];
}

/** A test database is made to be thrown away. */
const forTests = (environment: string | undefined): Classification | undefined =>
  /^test(ing)?$/.test(environment ?? "") ? { does: "change" } : undefined;

/** For a console that runs the code of an option, of its operands or of standard input. */
const snippets = (call: ToolCall, inline: readonly string[], files: readonly string[] = []): Classification =>
  mostSevere(inputTexts(call, inline, files).map(judgeSnippet));

const sql = (call: ToolCall, inline: readonly string[]): Classification =>
  judgeInput(call, inputTexts(call, inline, []), "postgres");

function judgeRails(call: ToolCall): Classification | undefined {
  const [verb = "", code = ""] = call.operands;
  const forTest = call.operands.some((word) => word.startsWith("db:")) && forTests(railsEnvironment(call));
  if (forTest) return forTest;
  if (/^(runner|r)$/.test(verb))
    return /^\S+\.rb$|^-$/.test(code) ? snippets(call, [], [code]) : snippets(call, [code]);
  if (/^(console|c)$/.test(verb)) return snippets(call, []);
  return /^(dbconsole|db)$/.test(verb) ? sql(call, []) : undefined;
}

/** ORMs and migration tools. Most of their commands only write files, so those that reach the database are listed. */
export function migrationTools(): readonly Tool[] {
  return withDefaults({ on: "database", otherwise: "local", targets: [ADDRESS] }, [
    {
      names: "prisma",
      options: "--schema= --url= --file= -n,--name= --config= --shadow-database-url=",
      read: "migrate status|diff, db pull, studio, introspect",
      change: "migrate, db",
      destroy: "migrate reset, db push --force-reset|--accept-data-loss",
      judge: (call) => (call.operands[1] === "execute" ? sqlClient("postgres", "", "--file")(call) : undefined),
      targets: [],
      moreTargets: prismaTargets,
    },
    {
      names: "drizzle-kit",
      options: "--url= --config=",
      read: "pull|introspect*|studio",
      change: "push*|migrate",
      destroy: "push* --force",
      targets: [`--url ${ADDRESS.slice(5)}`],
    },
    {
      names: "knex",
      options: "--env= --knexfile= --connection=",
      read: "migrate:status|migrate:list|migrate:currentVersion",
      change: "migrate:latest|migrate:up|migrate:down|migrate:rollback|migrate:unlock|seed:run",
      destroy: "migrate:rollback --all",
      targets: [ADDRESS, "--env $NODE_ENV"],
    },
    {
      names: "sequelize sequelize-cli",
      options: "--env= --url= --config=",
      read: "db:migrate:status",
      change: "db:*",
      destroy: "db:drop|db:migrate:undo:all|db:seed:undo:all",
      judge: (call) => (call.operands[0] === "db:migrate:status" ? { does: "read" } : undefined),
      targets: [`host --url ${ADDRESS.slice(5)}`, "--env $NODE_ENV"],
    },
    {
      names: "typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm mikro-orm",
      options: "-d,--dataSource= --config=",
      read: "migration:show|migration:list|migration:pending|schema:log",
      change:
        "migration:run|migration:revert|migration:up|migration:down|schema:sync|schema:update|schema:create|seeder:run",
      destroy: "schema:drop|schema:fresh|migration:fresh",
      dryRun: "--dump",
      judge: (call) => (call.operands[0] === "query" ? sql(call, call.operands.slice(1)) : undefined),
    },
    {
      names: "manage.py django-admin django",
      options: "--settings= --database= -c,--command=",
      read: "showmigrations|dumpdata|inspectdb|sqlmigrate",
      change: "migrate|loaddata|createsuperuser|changepassword|clearsessions",
      destroy: "flush|reset_db|reset_schema, migrate * zero",
      dryRun: "--plan|--check",
      judge(call) {
        const [verb = ""] = call.operands;
        if (verb.startsWith("shell")) return snippets(call, call.options.values("-c"));
        const statements = call.operands.slice(1).filter((word) => !word.startsWith("-"));
        return verb === "dbshell" ? sql(call, statements) : undefined;
      },
      targets: [ADDRESS, "--settings $DJANGO_SETTINGS_MODULE", "--database"],
    },
    {
      names: "alembic",
      options: "-c,--config= -n,--name= -x= -m=",
      read: "current|check",
      change: "upgrade|downgrade|stamp",
      destroy: "downgrade base",
      dryRun: "--sql",
      targets: ["$DATABASE_URL alembic.ini:sqlalchemy.url .env$DATABASE_URL"],
    },
    {
      names: "flask",
      options: "-A,--app=",
      read: "db current",
      change: "db upgrade|downgrade|stamp",
      destroy: "db downgrade base",
      dryRun: "--sql",
    },
    {
      names: "rails rake",
      options: "-e,--environment= -n,--dry-run",
      read: "db:migrate:status $, db:version|db:schema:dump $",
      secret: "credentials:show|credentials:fetch|secrets:show",
      change: ".. db:*",
      destroy: `.. db:drop*|db:reset*|db:purge*|db:truncate_all|db:migrate:reset|db:schema:load*|db:structure:load|db:seed:replant,
        db:migrate VERSION=0`,
      dryRun: "-T|--tasks|-D",
      judge: judgeRails,
      targets: [],
      moreTargets: railsTargets,
    },
    {
      names: "artisan",
      options: "--env= --database= --execute=",
      read: "migrate:status|db:show|db:table",
      change: "migrate|migrate:rollback|migrate:install|db:seed",
      destroy: "migrate:fresh|migrate:refresh|migrate:reset|db:wipe",
      dryRun: "--pretend",
      judge: (call) =>
        call.operands[0] === "tinker"
          ? snippets(call, call.options.values("--execute"))
          : forTests(firstOf(call, "--env")),
      targets: [ADDRESS, ".env$DB_DATABASE", "--env .env$APP_ENV"],
    },
    {
      names: "console doctrine doctrine-migrations",
      options: "-e,--env=",
      read: "doctrine:migrations:status|doctrine:schema:validate",
      change:
        "doctrine:migrations:migrate|d:m:m|doctrine:schema:update|doctrine:database:create, doctrine:fixtures:load --append",
      destroy:
        "doctrine:database:drop|d:d:d|doctrine:schema:drop|d:s:d|orm:schema-tool:drop|doctrine:fixtures:load|d:f:l",
      dryRun: "--dump-sql",
      judge: (call) =>
        /^(dbal:run-sql|doctrine:query:sql)$/.test(call.operands[0] ?? "")
          ? sql(call, call.operands.slice(1))
          : forTests(firstOf(call, "-e $APP_ENV")),
      targets: [ADDRESS, "-e .env$APP_ENV"],
    },
    {
      names: "wp",
      options: "--path= --url= --ssh=",
      read: "db export|size|tables|check",
      change: "db, search-replace",
      destroy: "db reset|drop|clean|import, site empty|delete",
      judge: (call) => (call.operands[1] === "query" ? sql(call, call.operands.slice(2)) : undefined),
      targets: ["host --ssh --url =localhost"],
    },
    {
      names: "drush",
      destroy: "sql-drop|sql:drop|sql-sync|sql:sync|site-install|site:install|si",
      change: "updatedb|updb",
    },
    {
      names: "mix",
      read: "ecto.migrations",
      change: ".. ecto.migrate|ecto.create|ecto.setup|ecto.rollback|ecto.load",
      destroy: ".. ecto.drop*|ecto.reset*, ecto.rollback --all",
      judge: (call) => forTests(firstOf(call, "$MIX_ENV")),
      targets: ["$DATABASE_URL", "$MIX_ENV =dev"],
    },
    {
      names: "dotnet dotnet-ef",
      prefixes: "ef",
      options: "--connection= -p,--project= -s,--startup-project= -c,--context=",
      change: "database update",
      destroy: "database drop, database update 0",
      targets: ["--connection", "$ASPNETCORE_ENVIRONMENT"],
    },
    {
      names: "flyway",
      unbundled: true,
      read: ".. info|validate",
      change: ".. migrate|undo|repair|baseline",
      destroy: ".. clean",
      targets: ["-url $FLYWAY_URL flyway.conf:flyway.url", "-environment"],
    },
    {
      names: "mvn mvnw gradle gradlew",
      change: ".. flyway:migrate|*flywayMigrate|liquibase:update",
      destroy: ".. flyway:clean|*flywayClean|liquibase:dropAll",
      targets: ["$FLYWAY_URL"],
    },
    {
      names: "liquibase",
      options: "--url= --changelog-file=",
      read: "status|history|diff|validate",
      change: "update*|rollback*|changelog-sync",
      destroy: "drop-all|dropAll",
      dryRun: "*-sql|*SQL",
      targets: ["--url $LIQUIBASE_COMMAND_URL liquibase.properties:url"],
    },
    {
      names: "sqlx diesel sea-orm-cli",
      options: "-D,-u,--database-url=",
      read: "migrate info|status, migration list|pending",
      change: "migrate|migration run|revert|redo|up|down, database|db create|setup, setup",
      destroy: "database|db drop|reset, migrate fresh|refresh|reset, migration revert|redo --all",
      targets: ["-D .env$DATABASE_URL"],
    },
    {
      names: "dbmate goose migrate node-pg-migrate db-migrate",
      options: "-u,--url,-database,--database= -path= -source= -dir= -e,--env=",
      unbundled: true,
      read: ".. status|version",
      change: ".. up|up-*|migrate|down|down-to|rollback|redo|force|goto",
      destroy: ".. drop|reset, .. down -all, .. down-to 0, down $ -path|-source",
      targets: ["-u $GOOSE_DBSTRING .env$DATABASE_URL"],
    },
    {
      names: "atlas",
      options: "-u,--url= --env= --projectId=",
      read: "schema inspect|diff, migrate status, * list|describe",
      change: "schema|migrate apply, migrate down, * create|update",
      destroy: "schema clean, * delete",
      targets: ["-u --env --projectId"],
    },
    {
      names: "dbt",
      options: "-t,--target= -s,--select=",
      read: "test|show|debug",
      change: "run|build|seed|snapshot|run-operation",
      targets: ["-t $DBT_TARGET profiles.yml:target ~/.dbt/profiles.yml:target"],
    },
    {
      names: "hasura",
      options: "--endpoint= --down=",
      change: "migrate|metadata|seed apply",
      destroy: "migrate apply --down=all, metadata clear, migrate delete",
      targets: ["--endpoint config.yaml:endpoint"],
    },
  ]);
}
