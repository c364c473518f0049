import { judgeSnippet } from "./queries.ts";
import { asHost, firstOf, LOCALHOST } from "./targets.ts";
import type { Tool } from "./tool.ts";

const CONNECTS =
  /\b(psycopg2?|asyncpg|sqlite3?|pymysql|mysql2?|sqlalchemy|pymongo|mongodb|mongoose|redis|ioredis|pg|postgres|knex|PrismaClient|duckdb|django|PDO)\b/;

/** Code that the agent wrote for this call, and that names a database driver. */
export function snippetTool(text: string): Tool | undefined {
  if (!CONNECTS.test(text) || /:memory:|["']\/tmp\/|tempfile|mkdtemp/.test(text)) return undefined;
  const judged = judgeSnippet(text);
  // Without SQL, a name such as `update` may be anything.
  if (judged.does !== "destroy" && !/^[A-Z]/.test(judged.words ?? "")) return undefined;
  const address = text.match(/\b(?:postgres|mysql|mongodb|redis)[\w+]*:\/\/[^\s"'`]+/)?.[0];
  const host = text.match(/\bhost["']? ?[=:] ?["']?([\w.-]+)/)?.[1];
  const variable = text.match(/\b[A-Z_]*(?:_URL|_URI|DSN)\b/)?.[0] ?? "DATABASE_URL";
  return {
    names: "",
    on: "database",
    judge: () => judged,
    moreTargets: (call) => [
      /sqlite|duckdb/.test(text) ? LOCALHOST : (address ?? asHost(host) ?? firstOf(call, `.env$${variable}`)),
    ],
  };
}
