import { isMap, isNode, isScalar, isSeq, parseDocument } from "yaml";

/** A key of the top mapping. The numbers are offsets in the text. */
export interface YamlKey {
  readonly name: string;
  readonly start: number;
}

export type YamlPath = readonly (string | number)[];

export type Yaml =
  | { readonly value: unknown; readonly keys: readonly YamlKey[]; offsetOf(path: YamlPath): number }
  | { readonly error: string; readonly offset: number };

const startOfNode = (node: unknown): number => (isNode(node) ? (node.range?.[0] ?? 0) : 0);

/** Where the key or item at `path` starts, or the deepest one on the way that exists. */
function offsetIn(node: unknown, [step, ...rest]: YamlPath, reached: number): number {
  const item = isSeq(node) && typeof step === "number" ? node.items[step] : undefined;
  if (item) return offsetIn(item, rest, startOfNode(item));
  const pair = isMap(node) ? node.items.findLast(({ key }) => isScalar(key) && key.value === step) : undefined;
  return pair ? offsetIn(pair.value, rest, startOfNode(pair.key)) : reached;
}

/** A repeated key takes its later value. Nothing is thrown, not even for aliases that multiply or deep nesting. */
export function parseYaml(text: string): Yaml {
  try {
    const document = parseDocument(text, { uniqueKeys: false, prettyErrors: false, logLevel: "error" });
    const [error] = document.errors;
    if (error) return { error: error.message, offset: error.pos[0] };
    const keys = (isMap(document.contents) ? document.contents.items : []).map(({ key }) => ({
      name: String(isScalar(key) ? key.value : key),
      start: startOfNode(key),
    }));
    return { value: document.toJS(), keys, offsetOf: (path) => offsetIn(document.contents, path, 0) };
  } catch (error) {
    const message = error instanceof Error ? error.message : String(error);
    const alias = /^Unresolved alias.*: (.+)$/.exec(message)?.[1];
    return { error: message, offset: alias ? Math.max(0, text.indexOf(`*${alias}`)) : 0 };
  }
}

/** `text` as a YAML value that stays text, whatever it holds. */
export const yamlString = (text: string): string => JSON.stringify(text);
