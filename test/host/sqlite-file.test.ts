import { execFileSync } from "node:child_process";
import fs from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { withDatabase } from "../../src/apps/review/records.ts";
import { hasSystemClient } from "../support/needs.ts";
import { scratchFolder } from "../support/scratch.ts";

const SQLITE = `${process.env.SYSTEM_CLIENTS}/bin/sqlite3`;
const FILL = `pragma page_size = 512; pragma journal_mode = wal;
create table \`t\` (\`id\` text primary key, \`n\` integer default (max(1, 2)), \`data\` text, constraint c unique (id, n));
with recursive each(i) as (select 0 union all select i + 1 from each where i < 1500)
insert into t select 'row ' || i, (i - 700) * i * i * i * i, printf('año%.*c', i, 'x') from each;
pragma wal_checkpoint(truncate);
alter table t add column later text;
delete from t where n % 7 = 0;
update t set data = 'new', later = 'yes' where n % 5 = 0;`;

function rowsIn(file) {
  const rows = [];
  const wasRead = withDatabase(file, (database) => {
    for (const row of database.rows("t"))
      rows.push({ id: row("id"), n: row("n"), data: row("data"), later: row("later") ?? null });
  });
  return wasRead ? rows : undefined;
}

test.skipIf(!hasSystemClient("sqlite3"))("rows are read as SQLite reads them, also while they lie in its log", () => {
  const cwd = scratchFolder();
  // Copied while the database is open, since closing it empties the log.
  const input = `${FILL}\n.system cp a.db b.db && cp a.db-wal b.db-wal\n`;
  execFileSync(SQLITE, ["a.db"], { cwd, input });
  const options = { cwd, encoding: "utf8", maxBuffer: 1e7 };
  const expected = JSON.parse(execFileSync(SQLITE, ["-json", "a.db", "select * from t order by rowid"], options));
  const before = fs.readdirSync(cwd);
  expect(fs.statSync(`${cwd}/b.db-wal`).size).toBeGreaterThan(0);
  expect(rowsIn(`${cwd}/b.db`)).toEqual(expected);
  expect(fs.readdirSync(cwd)).toEqual(before);

  fs.truncateSync(`${cwd}/a.db`, 20_000);
  fs.writeFileSync(`${cwd}/c.db`, "text");
  expect([rowsIn(`${cwd}/a.db`), rowsIn(`${cwd}/c.db`)]).toEqual([undefined, undefined]);
});

test.skipIf(!hasSystemClient("sqlite3"))(
  "a damaged file gives rows or is not read, and the reading always ends",
  () => {
    const cwd = scratchFolder();
    execFileSync(SQLITE, ["a.db"], {
      cwd,
      input: FILL.replace("i < 1500", "i < 30").replace("'año%.*c', i", "'%.*c', 40 * i"),
    });
    const whole = fs.readFileSync(`${cwd}/a.db`);
    // A page starts with its header and the places of its rows, where damage does the most.
    const place = fc.tuple(fc.nat(whole.length / 512 - 1), fc.oneof(fc.nat(20), fc.nat(511)));
    const property = fc.property(fc.array(fc.tuple(place, fc.nat(255)), { minLength: 1, maxLength: 6 }), (damage) => {
      const bytes = Buffer.from(whole);
      for (const [[page, at], value] of damage) bytes[page * 512 + at] = value;
      fs.writeFileSync(`${cwd}/b.db`, bytes);
      expect(rowsIn(`${cwd}/b.db`)?.length ?? 0).toBeLessThan(whole.length);
    });
    fc.assert(property, { numRuns: 300 });
  },
);
