/** Replaces these folders wherever a text names them, or something below them. The longest match wins. */
export function pathMover(moves: ReadonlyMap<string, string>): (text: string) => string {
  const choices = [...moves.keys()].sort((a, b) => b.length - a.length).map((path) => path.replace(/[^\w/]/g, "\\$&"));
  const pattern = new RegExp(`(?<![\\w.-])(?:${choices.join("|")})(?![\\w-]|\\.\\w)`, "g");
  return (text) => text.replace(pattern, (path) => moves.get(path) ?? path);
}

/** A copy of plain data, with each of its strings moved. */
export const movedData = <Data>(data: Data, moved: (text: string) => string): Data =>
  JSON.parse(JSON.stringify(data, (_, value) => (typeof value === "string" ? moved(value) : value)));
