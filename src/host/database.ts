/** Reads one column of a row when asked. Whole numbers and texts have a value; other kinds are undefined. */
export type Row = (column: string) => string | number | undefined;

export interface Database {
  /** In the order in which they were added. None for a table that is not there. It throws on a damaged file. */
  rows(table: string): Iterable<Row>;
}
