import { isKnown, isWhollyUnknown } from "../unknown.ts";
import { judgeSql } from "./sql.ts";
import type { Classification } from "./tool.ts";
import { mostSevere } from "./verbs.ts";

const REDIS_READS =
  /^(M?GET|GETRANGE|STRLEN|EXISTS|TYPE|P?TTL|KEYS|[HSZ]?SCAN|DBSIZE|INFO|PING|ECHO|TIME|MONITOR|SELECT|AUTH|DUMP|OBJECT|MEMORY|SLOWLOG|LATENCY|COMMAND|ROLE|LASTSAVE|RANDOMKEY|P?SUBSCRIBE|PUBSUB|QUIT|H(M?GET|GETALL|KEYS|VALS|LEN|EXISTS)|L(RANGE|LEN|INDEX|POS)|S(MEMBERS|CARD|ISMEMBER|RANDMEMBER|INTER|UNION|DIFF)|Z((REV)?RANGE(BY\w+)?|CARD|SCORE|COUNT|(REV)?RANK)|X((REV)?RANGE|LEN|INFO|READ|PENDING)|JSON\.M?GET|FT\.(SEARCH|INFO|_LIST))$/;

export function judgeRedis([first = "", ...rest]: readonly string[]): Classification {
  const words = first.toUpperCase();
  if (!isKnown(first)) return { does: "change", isUnsure: true };
  if (
    /^FLUSH(ALL|DB)$/.test(words) ||
    (words === "EVAL" && /flush(all|db)|keys.*\bdel\b|\bdel\b.*['"]keys/is.test(rest[0] ?? ""))
  )
    return { does: "destroy", words };
  // With no key, or an unknown one, the keys come from a search: `redis-cli keys '*' | xargs redis-cli del`.
  if (/^(DEL|UNLINK)$/.test(words) && rest.every(isWhollyUnknown)) return { does: "destroy", words };
  if (/^CLUSTER RESET|^SHUTDOWN NOSAVE/i.test(`${first} ${rest[0]}`)) return { does: "destroy", words };
  const isRead =
    REDIS_READS.test(words) ||
    (/^(GET|LIST|INFO|NODES|WHOAMI)$/i.test(rest[0] ?? "") && /^(CONFIG|CLIENT|CLUSTER|ACL)$/.test(words));
  return { does: isRead ? "read" : "change", words: /^[A-Z.]+$/.test(words) ? words : undefined };
}

const STRING_OR_COMMENT =
  /"""[\s\S]*?"""|'''[\s\S]*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`(?:\\.|[^`\\])*`|(?<=^|\s)(?:\/\/|#).*/gm;
const RUNS_SQL =
  /\b(?:execute\w*|exec|query\w*|raw|unsafe|prepare|run|statement|unprepared|sql|text|executeRaw\w*) ?\(?\s*[frb]?$/;
const SQL_START = /^\s*(SELECT|INSERT|UPDATE|DELETE|DROP|TRUNCATE|ALTER|CREATE|WITH)\s/i;
/** Calls of MongoDB's shell and of common ORMs that lose a whole collection or table. */
const LOSES_ALL = new RegExp(
  [
    /\.(dropDatabase|drop_database|drop_all|drop_collection|dropCollection|drop_table|dropAllTables|flushall|flushdb)\b/i,
    /\.drop\(\s*\)/,
    /\.(deleteMany|delete_many|remove)\(\s*\{\s*\}\s*[,)]|\.deleteMany\(\s*\)/,
    /\.(updateMany|update_many)\(\s*\{\s*\}\s*,/,
    /\b[A-Z]\w*(\.all|\.unscoped)?\.(delete_all|destroy_all|update_all)\b/,
    /\.objects\.all\(\)\.(delete|update)\(/,
    /(::|->)truncate\(|::query\(\)->delete\(/,
  ]
    .map(({ source }) => source)
    .join("|"),
);
const WRITES =
  /(?:\.|->|::)(insert\w*|update\w*|upsert|delete\w*|destroy\w*|remove|replaceOne|save|create\w*|drop\w+|bulkWrite|findOneAnd\w+|findAndModify|renameCollection)\b|\$(out|merge)\b/;

/** What a snippet does through a driver, an ORM or MongoDB's shell. Only its code counts, and SQL that it runs. */
export function judgeSnippet(text: string): Classification {
  if (isWhollyUnknown(text.trim())) return { does: "change", isUnsure: true };
  const found: Classification[] = [];
  const code = text.replace(STRING_OR_COMMENT, (literal, at: number) => {
    const inner = literal.replace(/^["'`]+|["'`]$|"""$|'''$/g, "");
    if (SQL_START.test(inner) && RUNS_SQL.test(text.slice(Math.max(0, at - 60), at)))
      found.push(judgeSql(inner, "postgres"));
    return '""';
  });
  const [loses, writes] = [LOSES_ALL, WRITES].map((calls) => code.match(calls)?.[0].match(/\w+(?=\W*$)/)?.[0]);
  if (loses) found.push({ does: "destroy", words: loses });
  else if (writes) found.push({ does: "change", words: writes });
  return mostSevere(found);
}
