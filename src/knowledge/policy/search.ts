import { PastLimit } from "../../effects/context.ts";
import type { Host } from "../../host/host.ts";
import { compileExpression, mayBeSlow } from "../../syntax/formats/expression.ts";

const MAX_SEARCH_MS = 1000;

/** The matches of one of a policy's expressions. A search that takes too long is cut off, and the guard then asks. */
export function search(host: Host, expression: string, text: string): RegExpExecArray[] {
  const work = (): RegExpExecArray[] => [...text.matchAll(compileExpression(expression))];
  const found = host.withinTime && mayBeSlow(expression, text.length) ? host.withinTime(MAX_SEARCH_MS, work) : work();
  if (!found) throw new PastLimit(`the expression \`${expression}\` was cut off after a second`);
  return found;
}
