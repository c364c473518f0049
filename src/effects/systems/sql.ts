import { isKnown } from "../unknown.ts";
import type { Classification } from "./tool.ts";
import { mostSevere } from "./verbs.ts";

export type Dialect = "postgres" | "mysql" | "sqlite";

/** What the client does with a line of its own, such as `\i file`. It gives the SQL that the line runs. */
export type ClientCommand = (line: string) => string | undefined;

const COMMENT = String.raw`--[^\n]*|/\*(?!!)[^]*?(?:\*/|$)`;
const WORD = String.raw`[\w$\u0080-\uffff]+|[();=,]`;
const TOKENS: Readonly<Record<Dialect, string>> = {
  postgres: String.raw`${COMMENT}|\\[^\n]*|[eE]'(?:\\[^]|[^'\\])*'|'[^']*'|"[^"]*"|(\$\w*\$)[^]*?(?:\1|$)|${WORD}`,
  // The text of `/*!50000 … */` runs, and `--` needs a space after it.
  mysql: String.raw`--(?=\s)[^\n]*|#[^\n]*|/\*!\d*|/\*[^]*?(?:\*/|$)|\\[gG]|(?<=^|[;\n] ?)(?:source|\\\.) [^;\n]*|'(?:\\[^]|[^'\\])*'|"(?:\\[^]|[^"\\])*"|\x60[^\x60]*\x60|${WORD}`,
  sqlite: String.raw`${COMMENT}|(?<=^|\n)\.[^\n]*|'[^']*'|"[^"]*"|\x60[^\x60]*\x60|\[[^\]\n]{0,128}\]|${WORD}`,
};

const READS =
  /^(SELECT|WITH|VALUES|TABLE|SHOW|DESC(RIBE)?|USE|SET|RESET|BEGIN|START|COMMIT|END|ROLLBACK|SAVEPOINT|RELEASE|DECLARE|FETCH|CLOSE|LISTEN|HELP|STATUS|CHECK|ATTACH|DETACH|FROM|SUMMARIZE|EXISTS|PRINT|QUIT|EXIT|DELIMITER)$/;
const CHANGING_FUNCTION = /^(SETVAL|NEXTVAL|PG_TERMINATE_BACKEND|PG_CANCEL_BACKEND|PG_RELOAD_CONF|LO_UNLINK|INTO)$/;
/** `ALTER TABLE … DROP` loses no rows with these. */
const DROPS_NO_DATA = /^(CONSTRAINT|DEFAULT|NOT|INDEX|KEY|PRIMARY|FOREIGN|CHECK|IDENTITY|EXPRESSION)$/;

/** The words from `from` to the end of the brackets that they are in, without those in deeper brackets. */
function sameLevel(words: readonly string[], from: number): string[] {
  const level: string[] = [];
  for (let [at, depth] = [from, 0]; at < words.length && depth >= 0; at++) {
    const word = words[at] ?? "";
    if (word === ")") depth--;
    else if (depth === 0) level.push(word);
    if (word === "(") depth++;
  }
  return level;
}

/** A `DELETE` or an `UPDATE` destroys unless a condition limits it. `WHERE 1 = 1` limits nothing. */
function rowChange(level: readonly string[]): Classification {
  const [verb] = level;
  const where = level.indexOf("WHERE");
  const condition = level.slice(where + 1).join(" ");
  const isLimited = where === -1 ? level.includes("JOIN") : !/^(TRUE|1|(\d+) = \2)( RETURNING .*)?$/.test(condition);
  return isLimited ? { does: "change", words: verb } : { does: "destroy", words: `${verb} of every row` };
}

function judgeStatement(words: readonly string[], temporary: Set<string>): Classification {
  const [first = "", second = ""] = words;
  const rest = (from: number): Classification =>
    from > 0 ? judgeStatement(words.slice(from), temporary) : { does: "read" };
  if (!isKnown(first)) return { does: "change", isUnsure: true };
  if (first === "EXPLAIN") {
    const runs = /\bANALY[SZ]E\b(?! (FALSE|OFF))/.test(words.slice(0, 8).join(" "));
    return rest(runs ? words.findIndex((word) => /^(SELECT|WITH|INSERT|UPDATE|DELETE|MERGE)$/.test(word)) : -1);
  }
  if (first === "CREATE" && /^TEMP/.test(second)) temporary.add(words[3] ?? "");
  if (first === "DROP" || first === "TRUNCATE") {
    const isOwn = temporary.has(words.at(-1) ?? "") && !words.includes(",");
    const object = first === "DROP" && /^[A-Z]+$/.test(second) ? ` ${second}` : "";
    return { does: isOwn ? "change" : "destroy", words: first + object };
  }
  if (first === "DELETE" || first === "UPDATE") return rowChange(sameLevel(words, 0));
  if (first === "ALTER" && second === "TABLE") {
    const loses = words.some((word, at) => /^(DROP|TRUNCATE)$/.test(word) && !DROPS_NO_DATA.test(words[at + 1] ?? ""));
    return loses ? { does: "destroy", words: "ALTER TABLE … DROP" } : { does: "change", words: "ALTER TABLE" };
  }
  if (/^(CREATE OR REPLACE (TABLE|DATABASE|SCHEMA)|INSERT OVERWRITE)\b/.test(words.slice(0, 4).join(" ")))
    return { does: "destroy", words: first };
  if (first === "WITH") {
    const writes = words.flatMap((word, at) =>
      /^(INSERT|UPDATE|DELETE|MERGE)$/.test(word) && /^[()]$/.test(words[at - 1] ?? "") && words[at + 1] !== "("
        ? judgeStatement(sameLevel(words, at), temporary)
        : [],
    );
    if (writes.length > 0) return mostSevere(writes);
  }
  const isRead =
    first === "COPY"
      ? sameLevel(words, 0).includes("TO")
      : first === "PRAGMA"
        ? !words.includes("=")
        : (first === "(" || READS.test(first)) &&
          second !== "GLOBAL" &&
          !words.some((word) => CHANGING_FUNCTION.test(word));
  return { does: isRead ? "read" : "change", words: /^[A-Z]+$/.test(first) ? first : undefined };
}

const [MAX_DEPTH, MAX_BRACKETS] = [8, 200];
/** In a block of PL/pgSQL or T-SQL, a statement also starts after these. */
const OPENS_BLOCK = /^(BEGIN|THEN|ELSE|LOOP)$/;

/** The most severe thing that the statements do. Words inside strings, quoted names and comments do not count. */
export function judgeSql(
  text: string,
  dialect: Dialect,
  command?: ClientCommand,
  depth = 0,
  isBlock = false,
): Classification {
  if (depth > MAX_DEPTH) return { does: "change", isUnsure: true };
  const found: Classification[] = [];
  const temporary = new Set<string>();
  const nested = (inner: string, block: boolean) => found.push(judgeSql(inner, dialect, command, depth + 1, block));
  let words: string[] = [];
  let lastString = "";
  let [hasBegun, brackets] = [false, 0];
  const end = (): void => {
    if (words.length > 0) found.push(judgeStatement(words, temporary));
    [words, hasBegun, brackets] = [[], false, 0];
  };
  const tokens = new RegExp(TOKENS[dialect], "g");
  for (let match = tokens.exec(text); match; match = tokens.exec(text)) {
    const [token, dollars] = match;
    if (/^(--|#|\/\*)/.test(token)) continue;
    if (/^(\\|\.|source )/.test(token)) {
      end();
      // `\gexec` runs what the query before it selected.
      const sql = token.startsWith("\\gexec") ? lastString : command?.(token);
      if (sql) nested(sql, false);
    } else if (dollars && !token.slice(dollars.length).endsWith(dollars)) {
      // What is never closed may be no quote at all, as in `DELIMITER $$`.
      end();
      nested(token.slice(dollars.length), isBlock);
    } else if (dollars || /^[eE]?'/.test(token)) {
      lastString = dollars ? token.slice(dollars.length, -dollars.length) : token.slice(token.indexOf("'") + 1, -1);
      if (/^(DO|EXEC(UTE)?)$/.test(words[0] ?? "") && !words.includes("'")) nested(lastString, true);
      words.push("'");
    } else if (token === ";") {
      // The body of a trigger or a procedure does not run now.
      const isInBody = words[0] === "CREATE" && hasBegun && words.at(-1) !== "END";
      if (!isInBody) end();
      // The rows of a dump follow, up to a line with `\.`.
      if (/FROM stdin;$/i.test(text.slice(Math.max(0, match.index - 10), match.index + 1)))
        tokens.lastIndex = text.indexOf("\n\\.", match.index) + 1 || text.length;
    } else {
      const word = isKnown(token) ? token.toUpperCase() : token;
      brackets += Number(word === "(") - Number(word === ")");
      if (brackets > MAX_BRACKETS) return mostSevere([...found, { does: "change", isUnsure: true }]);
      hasBegun ||= word === "BEGIN";
      if ((isBlock && OPENS_BLOCK.test(word)) || (word === "GO" && text[match.index - 1] === "\n")) end();
      else words.push(word);
    }
  }
  end();
  return mostSevere(found);
}
