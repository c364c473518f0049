// What a client does is said by an id and data. The sentences stand in one table for each agent, its `messages.ts`.

/** It becomes English only when it is printed, so no code can branch on its words. */
export interface Message {
  readonly id: string;
  readonly data: readonly unknown[];
  /** A few words that follow "Decided by", where the kind of the cause does not say enough. */
  name(): string | undefined;
  toString(): string;
}

type Words = string | readonly [name: string, sentence: string];
type Entry = Words | ((...data: never[]) => Words);
type Messages<Table> = {
  readonly [Id in keyof Table]: Table[Id] extends (...data: infer Data) => Words ? (...data: Data) => Message : Message;
};

function message(id: string, entry: Entry, data: never[]): Message {
  const words = (): readonly string[] => [typeof entry === "function" ? entry(...data) : entry].flat();
  return { id, data, name: () => words().at(-2), toString: () => words().at(-1) ?? "" };
}

export function defineMessages<Table extends Readonly<Record<string, Entry>>>(table: Table): Messages<Table> {
  const entries = Object.entries(table).map(([id, entry]) => [
    id,
    typeof entry === "function" ? (...data: never[]) => message(id, entry, data) : message(id, entry, []),
  ]);
  return Object.fromEntries(entries);
}
