// Reads names out of a published TypeScript declaration file.
import fs from "node:fs";
import { parseSync } from "oxc-parser";

/** The declarations of the file, by name. */
export function declarationsIn(file) {
  const { body } = parseSync(file, fs.readFileSync(file, "utf8")).program;
  const nodes = body.map((node) => node.declaration ?? node).flatMap((node) => node.declarations ?? node);
  const byName = new Map(nodes.map((node) => [node.id?.name, node]));
  return (name) => {
    if (!byName.has(name)) throw new Error(`${file} no longer declares ${name}.`);
    return byName.get(name);
  };
}

/** The string literals and the names of the types that a declaration lists. */
export function listedIn(node) {
  if (typeof node !== "object" || node === null) return [];
  if (node.type === "TSLiteralType") return [node.literal.value];
  if (node.type === "TSTypeReference") return [node.typeName.name];
  return Object.values(node).flatMap(listedIn);
}

/** The properties of an interface and of the objects in it, as dotted paths. */
export function propertiesOf(node, prefix = "") {
  return (node.members ?? node.body?.body ?? []).flatMap(({ type, key, typeAnnotation }) => {
    if (type !== "TSPropertySignature") return [];
    const path = prefix + (key.name ?? key.value);
    return [path, ...propertiesOf(typeAnnotation.typeAnnotation, `${path}.`)];
  });
}
