import { CORE_SCHEMA, load, Type, YAMLException } from "js-yaml";
import { memoizeRecent } from "../../host/recent.ts";
import type { KeyPath } from "./place.ts";
import { NOT_UTF8 } from "./wording.ts";

export type Yaml =
  | {
      readonly value: unknown;
      /** The keys of the top mapping, with their offsets. */
      readonly keys: readonly { readonly name: string; readonly start: number }[];
      /** Where the key or item at `path` starts, or the deepest one on the way that exists. */
      offsetOf(path: KeyPath): number;
    }
  | { readonly error: string; readonly offset: number; readonly isPastLimit?: boolean };

/** A value as the parser met it. A mapping's children are its keys and values in turn. */
interface Node {
  readonly start: number;
  readonly children: Node[];
  value?: unknown;
}

const MAX_ALIASES = 20;
/** As in Claude Code, a tag such as `!x` is no error. */
const SCHEMA = CORE_SCHEMA.extend(new Type("!", { kind: "scalar", multi: true }));

/** The parser reports some values twice, one inside the other. */
function childrenOf({ children, value }: Node): readonly Node[] {
  const [only, second] = children;
  return only && !second && only.value === value ? childrenOf(only) : children;
}

function offsetIn(node: Node, [step, ...rest]: KeyPath, reached: number): number {
  const children = childrenOf(node);
  if (Array.isArray(node.value)) {
    const item = typeof step === "number" ? children[step] : undefined;
    return item ? offsetIn(item, rest, item.start) : reached;
  }
  const at = children.findLastIndex((child, index) => index % 2 === 0 && child.value === step);
  const [key, value] = [children[at], children[at + 1]];
  return key && value && step !== undefined ? offsetIn(value, rest, key.start) : reached;
}

/** A repeated key takes its later value. Nothing is thrown, not even for deep nesting. */
export function parseYaml(text: string): Yaml {
  if (text.startsWith("\uFFFD\uFFFD")) return { error: NOT_UTF8, offset: 0 };
  const top: Node = { start: 0, children: [] };
  const open = [top];
  try {
    top.value = load(text.replace(/[^\P{Cc}\t\r\n]/gu, " "), {
      schema: SCHEMA,
      json: true,
      onWarning(warning) {
        // As in Claude Code, the bracket that closes a list of several lines needs no indentation.
        if (warning.reason !== "deficient indentation" || !/[\]}]/.test(text.charAt(warning.mark.position)))
          throw warning;
      },
      listener(event, { position, result }) {
        const node = event === "open" ? { start: position, children: [] } : open.pop();
        if (node && event === "open") {
          open.at(-1)?.children.push(node);
          open.push(node);
        } else if (node) Object.assign(node, { value: result });
      },
    });
    // Aliases can make a value that holds itself, or one that doubles with each line.
    if (/&\S/.test(text) && (text.match(/(?:^|[:,[{-])\s{0,8}\*[\w-]/gm)?.length ?? 0) > MAX_ALIASES)
      throw new RangeError();
    JSON.stringify(top.value);
  } catch (error) {
    if (!(error instanceof YAMLException))
      return { error: "it is nested too deeply, or through too many aliases", offset: 0, isPastLimit: true };
    return { error: error.reason, offset: error.mark?.position ?? 0 };
  }
  const entries = Array.isArray(top.value) ? [] : childrenOf(top);
  const keys = entries.flatMap(({ value, start }, index) =>
    index % 2 === 0 && value !== null ? { name: String(value), start } : [],
  );
  return { value: top.value, keys, offsetOf: (path) => offsetIn(top, path, 0) };
}

/** For frontmatter, which the reader of each client asks for in turn. They share the result, so none may change it. */
export const parseHeader = memoizeRecent(parseYaml, 1_000_000);

/** `text` as a YAML value that stays text, whatever it holds. */
export const yamlString = (text: string): string => JSON.stringify(text);
