import * as v from "valibot";
import type { Effect, OperateEffect } from "../../../effects/effect.ts";
import { quoteWord } from "../../../syntax/shell/quote.ts";
import { type Manual, type Matching, type PatternOf, unknownYet } from "../effect-module.ts";
import { listField, some, text } from "../fields.ts";
import { hasName } from "../mentions.ts";
import { literalOf } from "../path-set.ts";
import { byTool, concrete, everyday, MAX_NAMES, type Spellings, wrapped } from "../spelling.ts";
import type { Hit } from "../verdict.ts";
import { fitsAny, mayFitWildcard } from "../wildcard.ts";

const host = v.pipe(text, v.regex(/^[^/\s]+$/, 'must be a host alone, such as "example.com" or "*.example.com".'));
const tidyHost = (name: string): string => name.replace(/^.*@/, "").replace(/^\./, "*.");

export const schema = v.strictObject({
  effect: v.picklist(["fetch"]),
  hosts: listField(some(host), "Host names, in which * stands for any text. Default: every host.", tidyHost),
  except: listField(v.array(host), "Hosts to exclude from `hosts`.", tidyHost),
});
type Pattern = PatternOf<typeof schema>;

function matchFetch(pattern: Pattern, effect: Effect & { kind: "fetch" }): Hit | undefined {
  const plain = (name: string): string => name.toLowerCase().replace(/(\.|:\d+)$/, "");
  const [hosts, except] = [pattern.hosts?.map(plain), pattern.except?.map(plain) ?? []];
  const { unresolved } = effect;
  const what = `contact ${effect.host}`;
  if (!unresolved) {
    const name = plain(effect.host);
    return (hosts ? fitsAny(hosts, name) : true) && !fitsAny(except, name) ? { what } : undefined;
  }
  if (fitsAny(except, `${unresolved.prefix}\0${unresolved.suffix}`)) return undefined;
  if (hosts && !hosts.some((name) => mayFitWildcard(name, unresolved))) return undefined;
  return { what, doubt: hosts || except.length > 0 ? unknownYet(unresolved.text) : undefined };
}

/** A client of a database, a cluster or a cloud contacts its system. */
function matchOperation(pattern: Pattern, effect: Effect & OperateEffect): Hit | undefined {
  const { hosts, names } = effect.targets();
  if (hosts.length > 0)
    return hosts.map((name) => matchFetch(pattern, { kind: "fetch", host: name, chain: effect.chain })).find(Boolean);
  // The forges' own clients report their host as a fetch.
  if (pattern.hosts || effect.on === "forge" || names.includes("localhost")) return undefined;
  return {
    what: `contact a server (${effect.command})`,
    doubt: pattern.except?.length ? unknownYet("its address") : undefined,
  };
}

export const matching: Matching<Pattern> = {
  kinds: ["fetch", "operate"],
  matcher: (pattern) => (effect) =>
    effect.kind === "fetch"
      ? matchFetch(pattern, effect)
      : effect.kind === "operate"
        ? matchOperation(pattern, effect)
        : undefined,
  mentions: ({ hosts }, text) => hosts?.some((name) => hasName(text, name)) ?? text.includes("://"),
};

function fetchSpellings({ hosts = ["example.com"], except = [] }: Pattern): Spellings {
  const urlOf = (host: string): string => `https://${concrete(host === "*" ? "example.com" : host)}/`;
  const harmful = hosts.slice(0, MAX_NAMES).flatMap((host, index) => {
    const url = urlOf(host);
    const plain = [byTool({ kind: "fetch", url }), ...everyday(`curl ${quoteWord(url)}`)];
    return index > 0 ? plain : [...plain, ...everyday(`wget ${quoteWord(url)}`), ...wrapped(`curl ${quoteWord(url)}`)];
  });
  return { harmful, harmless: [byTool({ kind: "fetch", url: urlOf(except[0] ?? "example.org") })] };
}

export const manual: Manual<Pattern> = {
  summary: "contact a host",
  describe: ({ hosts }) => `contact ${hosts?.join(", ") ?? "any host"}`,
  tries: (_, pattern) => fetchSpellings(pattern),
  scriptHints: ({ hosts }) => hosts?.map(literalOf) ?? ["://"],
  native: ({ hosts, except }) => (except?.length ? {} : { hosts }),
};
