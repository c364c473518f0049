import * as v from "valibot";
import { committedText } from "../../../host/git-facts.ts";
import type { Repository } from "../../../host/host.ts";
import { UserError } from "../../../host/user-error.ts";
import { parseJson, valueAt } from "../../../syntax/formats/json.ts";
import { sidesOf } from "./conflict.ts";
import { distinct } from "./json.ts";
import { type FileRecord, type Files, type InstallRecord, RECORD_VERSION, recordSchema } from "./record.ts";

/** All that either record lists. */
export function union(before: Files, after: Files): Files {
  const merged = Object.entries(after).map(([name, record]): [string, FileRecord] => {
    const { entries, lines, made } = before[name] ?? {};
    return [
      name,
      {
        ...record,
        ...(entries && { entries: distinct([...entries, ...(record.entries ?? [])]) }),
        ...(lines && { lines: distinct([...lines, ...(record.lines ?? [])]) }),
        ...(made && { made: distinct([...made, ...(record.made ?? [])]) }),
      },
    ];
  });
  return { ...before, ...Object.fromEntries(merged) };
}

function recordIn(file: string, text: string): InstallRecord | undefined {
  const { value, error } = parseJson(text);
  const version = valueAt(value, ["version"]);
  if (!error && typeof version === "number" && version > RECORD_VERSION)
    throw new UserError(
      `${file} has version ${version}, and this cerrojo reads up to version ${RECORD_VERSION}. Update cerrojo.`,
    );
  const parsed = v.safeParse(recordSchema, value);
  return !error && parsed.success ? parsed.output : undefined;
}

/** If the record has a merge conflict, the result lists what `sync` wrote on either branch. */
export function readRecord(file: string, text: string, repository?: Repository): InstallRecord {
  const sides = sidesOf(text);
  // A side as the marks show it is not always valid JSON. The index has both whole, until the file is added.
  const staged = sides ? [":3", ":2"].flatMap((stage) => committedText(repository, file, stage) ?? []) : [];
  const records = [...staged, ...(sides?.toReversed() ?? [text])].flatMap((one) => recordIn(file, one) ?? []);
  if (records.length > 0)
    return records.reduce((a, b) => ({
      ...b,
      choices: { ...a.choices, ...b.choices },
      files: union(a.files, b.files),
    }));
  const { error } = parseJson(text);
  const cause = error
    ? `${error.line}: it is not valid JSON: ${error.cause}`
    : "1: it is not in the form that sync writes";
  throw new UserError(`${file}:${cause}. It lists what sync wrote: restore it from git.`);
}
