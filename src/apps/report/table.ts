import { stripVTControlCharacters } from "node:util";
import { colour } from "./terminal.ts";

/** The lines of a table, whose cells may be coloured. `numeric` lists the columns that are aligned to the right. */
export function tableLines(
  heading: readonly string[],
  rows: readonly (readonly string[])[],
  numeric: readonly number[] = [],
): string[] {
  const widthOf = (cell = ""): number => stripVTControlCharacters(cell).length;
  const widths = heading.map((title, column) => Math.max(title.length, ...rows.map((row) => widthOf(row[column]))));
  function line(cells: readonly string[]): string {
    const padded = widths.map((width, column) => {
      const [cell = "", gap] = [cells[column], " ".repeat(width - widthOf(cells[column]))];
      return numeric.includes(column) ? gap + cell : cell + gap;
    });
    return padded.join("  ").trimEnd();
  }
  return [colour.bold(line(heading)), ...rows.map(line)];
}
