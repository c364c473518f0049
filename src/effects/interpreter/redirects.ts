import type { HereDoc, Redirection } from "unbash";
import { type Context, PastLimit, reveal } from "../context.ts";
import { read, write } from "../files.ts";
import { type Flow, flow, type Result, status } from "../flow.ts";
import { contact } from "../network.ts";
import { showSecrets } from "../secrets.ts";
import { expandText, expandWord } from "./expand.ts";

const MAX_REDIRECTS = 100;

function hereDocument(context: Context, { body, delimiter, operator }: HereDoc): Flow {
  const words = { ...context, carried: [] };
  const value = body.text.replace(/\\([$`\\])|\\\n/g, "$1");
  const text = delimiter?.quoted ? body.text : expandText(words, { text: body.text, value, parts: body.parts }, false);
  return flow(operator === "<<-" ? text.replace(/^\t+/gm, "") : text, words.carried);
}

/** Runs `body` with its input and output where the redirects put them. */
export function redirected(context: Context, redirects: readonly Redirection[], body: (stdin: Flow) => Result): Result {
  if (redirects.length > MAX_REDIRECTS) throw new PastLimit("more than 100 redirects on one command");
  let { stdin } = context;
  const outputs: { target: string; append: boolean; takesOutput: boolean }[] = [];
  for (const redirect of redirects) {
    if (redirect.type === "HereDoc") stdin = hereDocument(context, redirect);
    if (redirect.type === "HereDoc" || !redirect.target) continue;
    const words = { ...context, carried: [] };
    if (redirect.type === "HereString") {
      stdin = flow(`${expandText(words, redirect.target)}\n`, words.carried);
      continue;
    }
    const { operator, descriptor } = redirect;
    const takesOutput = !descriptor || (descriptor.type === "FileDescriptor" && descriptor.value === 1);
    const [target = ""] = expandWord(words, redirect.target);
    const socket = target.match(/^\/dev\/(?:tcp|udp)\/([^/]+)/)?.[1];
    if (socket) contact(context, socket);
    if (operator.endsWith("&") && /^(\d+-?|-)$/.test(target)) {
      if (operator === ">&" && takesOutput && target !== "1")
        outputs.push({ target: "/dev/stderr", append: true, takesOutput });
    } else if (operator === "<") {
      stdin = read(context, target);
      // We do not track other descriptors, so `3< file` counts as a read at once.
      if (descriptor && !(descriptor.type === "FileDescriptor" && descriptor.value === 0)) reveal(context, stdin);
    } else outputs.push({ target: socket ? "/dev/stderr" : target, append: /(>>|<>)$/.test(operator), takesOutput });
  }
  const result = body(stdin);
  const taker = outputs.findLast(({ takesOutput }) => takesOutput);
  if (taker && /^\/dev\/(std(out|err)|tty)$/.test(taker.target)) showSecrets(context, result.origins);
  for (const output of outputs)
    write(context, output.target, output === taker ? result : undefined, { ...output, truncates: true });
  return taker ? status(result.ok) : result;
}
