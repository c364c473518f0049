import type { Block, ListItem } from "../../../syntax/markdown/blocks.ts";
import { importsIn } from "../../../syntax/markdown/imports.ts";
import type { Markdown } from "../../../syntax/markdown/markdown.ts";
import { directivesOf } from "../../checks/standing-files.ts";

/** A heading and all that stands under it. Lines count from 1, and `to` is the line after the last. */
export interface Section {
  readonly heading: Block;
  readonly from: number;
  readonly to: number;
  /** The blocks below the heading. */
  readonly blocks: readonly Block[];
  readonly children: readonly Section[];
}

const isHeading = ({ kind, item, quoted }: Block): boolean => kind === "heading" && !item && !quoted;

export function sectionsOf(blocks: readonly Block[], to: number): Section[] {
  const starts: [number, Block][] = [];
  for (const [index, block] of blocks.entries()) {
    const open = starts.at(-1)?.[1];
    const closesIt = !open || ((block.depth ?? 0) <= (open.depth ?? 0) && block.line > open.line);
    if (isHeading(block) && block.text !== "" && closesIt) starts.push([index, block]);
  }
  return starts.map(([index, heading], position) => {
    const [nextIndex, next] = starts[position + 1] ?? [];
    const [inside, end] = [blocks.slice(index + 1, nextIndex), next?.line ?? to];
    return { heading, from: heading.line, to: end, blocks: inside, children: sectionsOf(inside, end) };
  });
}

const outermost = (item: ListItem): ListItem => (item.list.parent ? outermost(item.list.parent) : item);

/** The lines that must stay in the file. */
export interface Pins {
  /** Rules to follow at all times: a scoped rule is absent at the start and after compaction. */
  readonly mustFollow: ReadonlySet<number>;
  /** Imports and links, which would lead elsewhere from another folder, and blocks that a tool keeps up. */
  readonly fixed: ReadonlySet<number>;
}

export function pinsOf(markdown: Markdown, file: string): Pins {
  const { blocks, lineAt, text } = markdown;
  const position = new Map(blocks.map((block, index) => [block, index]));
  const codeEnds = new Set(blocks.filter(({ kind }) => kind === "code").map(({ end }) => end));
  const range = (first: number, last: number): number[] =>
    Array.from({ length: last - first + 1 }, (_, n) => first + n);

  /** The block with what it needs to be understood: its list item, its lead-in, its table, what its colon announces. */
  function linesAround(block: Block): number[] {
    if (isHeading(block)) {
      const next = blocks.find((other) => other.start > block.start && isHeading(other));
      return range(block.line, next ? next.line - 1 : lineAt(text.length));
    }
    const item = block.item && outermost(block.item);
    const lead = item?.list.intro;
    if (item)
      return [
        ...(lead && /:\W{0,3}$/.test(lead.text) ? range(lead.line, lineAt(lead.end)) : []),
        ...range(item.line, lastLineAt(item.end)),
      ];
    if (block.kind === "row") {
      const header = block.header ?? block;
      return [header.line, header.line + 1, block.line];
    }
    const next = /:\W{0,3}$/.test(block.text) ? blocks[(position.get(block) ?? 0) + 1] : undefined;
    const announced = next?.item ? outermost(next.item).list.items.at(-1) : next?.kind === "code" ? next : undefined;
    return range(block.line, lastLineAt((announced ?? block).end));
  }
  function lastLineAt(end: number): number {
    const closingFence = /^\s*\n[ \t>]*(?:```|~~~)[`~]*[ \t]*(?=\r?\n|$)/.exec(text.slice(end, end + 200));
    return lineAt(end + (codeEnds.has(end) ? (closingFence?.[0].length ?? 0) : 0));
  }

  const orders = directivesOf({ markdown, path: file }).filter(
    ({ kind, emphatic }) => emphatic || kind === "prohibition",
  );
  const shouted = blocks.filter(
    ({ kind, text }) => kind !== "code" && /\b(?:IMPORTANTE?|CRITICAL|MANDATORY|OBLIGATORIO)\b/.test(text),
  );
  const links = markdown.links.filter(({ target }) => !/^(?:[a-z]+:|\/)/i.test(target));
  const references = blocks.filter(({ kind, text }) => kind !== "code" && text.includes("]["));
  const definitions = Array.from(text.matchAll(/^ {0,3}\[[^\]\n]+\]:/gm), ({ index }) => lineAt(index));
  const markers = markdown.comments.filter(({ start, end }) =>
    /\b(?:begin|start|end|cerrojo)\b/i.test(text.slice(start, end)),
  );
  const [firstMarker, lastMarker] = [markers[0], markers.at(-1)];
  const anchored = [...importsIn(markdown), ...links].map(({ block }) => block);
  return {
    mustFollow: new Set([...new Set([...orders.map(({ block }) => block), ...shouted])].flatMap(linesAround)),
    fixed: new Set([
      ...[...new Set([...anchored, ...references])].flatMap(linesAround),
      ...definitions,
      ...(firstMarker && lastMarker ? range(firstMarker.line, lineAt(lastMarker.end)) : []),
    ]),
  };
}
