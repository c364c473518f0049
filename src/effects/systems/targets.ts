import { readDecoded } from "../../host/host.ts";
import { plainText } from "../../host/text.ts";
import { absolute, type Context, environment } from "../context.ts";
import { isDotenv } from "../disk.ts";
import type { Targets } from "../effect.ts";
import { nearest } from "../files.ts";
import type { Origin } from "../flow.ts";
import { hole, isKnown, readable, replaceHoles } from "../unknown.ts";
import type { Tool, ToolCall } from "./tool.ts";

export const LOCALHOST = "//localhost";
/** Marks a name as a host, by a leading `//`. A path is a Unix socket, and so means localhost. */
export const asHost = (name: string | undefined): string | undefined =>
  !name || name.includes("://") ? name : name.startsWith("/") ? LOCALHOST : `//${name}`;

/** The text of a settings file, from `~/`, or from the current folder or one above it. */
export function settingsIn(context: Context, file: string): string | undefined {
  const { host, disk } = context.world;
  const named = file.replace(/^~(?=\/)/, environment(context, "HOME") ?? "/~");
  const path = named.startsWith("/") ? named : (nearest(context, [named]) ?? absolute(context, named));
  if (!isKnown(path)) return undefined;
  // The simulated disk hides the values in `.env` files.
  const text = isDotenv(path) && disk.isUntouched(path) ? readDecoded(host, path) : disk.text(path);
  return text && plainText(text);
}

/** The first value of `key` in TOML, JSON, YAML, INI or `.env` text. */
export function settingOf(text: string | undefined, key: string): string | undefined {
  const name = key.replace(/\W/g, "\\$&");
  const line = new RegExp(`(?:^|[{,])[ \\t]*(?:export )?["']?${name}["']?[ \\t]*[:=][ \\t]*["']?([^\\s"']+)`, "m");
  return text?.match(line)?.[1]?.replace(/,$/, "");
}

/** The lines of one `[section]` of an INI file. */
export const sectionOf = (text: string | undefined, name: string): string | undefined =>
  text?.split(/^[ \t]*\[/m).find((section) => section.startsWith(`${name}]`));

/** A value in `.env` text, with the variables that it names filled in. The depth ends a circle of them. */
function dotenvValue(context: Context, text: string | undefined, name: string, depth = 3): string | undefined {
  return settingOf(text, name)?.replace(/\$\{(\w+)(?::?-([^}]*))?\}|\$([A-Z_]\w*)/g, (_, braced, fallback, bare) => {
    const inner = braced ?? bare;
    const written = depth > 0 ? dotenvValue(context, text, inner, depth - 1) : undefined;
    return written || environment(context, inner) || fallback || hole("a variable in a settings file");
  });
}

/** A variable of the environment or else, as frameworks load it, of `.env`. */
const variableOrDotenv = (context: Context, name: string): string | undefined =>
  environment(context, name) || dotenvValue(context, settingsIn(context, ".env"), name);

/** Puts back the values that came from a `.env` file. Their unknown text is labelled with the variable's name. */
export function withDotenvValues(call: ToolCall, value: string): string {
  if (isKnown(value)) return value;
  const origins = [...call.carried, ...[...call.shell.variables.values()].flatMap(({ origins }) => origins)];
  const textsOf = (some: readonly Origin[]): (string | undefined)[] =>
    [...new Set(some.flatMap((origin) => (origin.kind === "file" ? origin.effect.path : [])))]
      .filter(isDotenv)
      .map((file) => settingsIn(call, file));
  return replaceHoles(value, (label) => {
    const name = label.match(/[A-Z][A-Z\d_]+/)?.[0];
    if (!name) return undefined;
    // Of several files that have the variable, the one that set it last wins.
    const texts = [...textsOf(origins), ...textsOf(call.shell.variables.get(name)?.origins ?? [])];
    return texts.map((text) => dotenvValue(call, text, name)).findLast(Boolean);
  });
}

function fromSource(call: ToolCall, source: string): string | undefined {
  const [before = "", after] = source.split(/:(.*)/);
  if (source.startsWith("=")) return source.slice(1);
  if (source.startsWith("-"))
    return after && call.options.has(before) ? after : call.options.value(before)?.replace(/^=/, "");
  if (source.startsWith("#")) return call.operands[Number(source.slice(1)) - 1];
  if (source.startsWith("$")) return environment(call, source.slice(1));
  if (source.startsWith(".env$")) return variableOrDotenv(call, source.slice(5));
  if (source.startsWith("@")) return call.selected.get(source.slice(1));
  const text = settingsIn(call, before);
  return after ? settingOf(text, after) : text?.trim();
}

/** The value of the first source that has one. `Tool.targets` lists the kinds of source. */
export function firstOf(call: ToolCall, sources: string): string | undefined {
  for (const source of sources.trim().split(/\s+/)) {
    const value = fromSource(call, source);
    if (value) return withDotenvValues(call, value);
  }
  return undefined;
}

/** The machines and the database of an address, without the user or the password. Any other value is one name. */
export function partsOf(value: string): { hosts: string[]; database?: string } | undefined {
  if (/^(jdbc:)?(sqlite\d?|file|unix|npipe|duckdb|h2)(\+\w+)?:/i.test(value)) return { hosts: ["localhost"] };
  const address = value.match(/^(?:[\w+.:-]+:)?\/\/(.*)/s)?.[1];
  if (address === undefined) {
    // A connection string of libpq or ADO.NET.
    if (!value.includes("=")) return undefined;
    const field = (names: string): string | undefined =>
      value.match(new RegExp(`(?:^|[\\s;])(?:${names}) *= *'?(?:tcp:)?([^\\s;',]+)`, "i"))?.[1];
    const host = field("hostaddr|host|server|data source");
    return { hosts: host ? [host] : [], database: field("dbname|database|initial catalog") };
  }
  const [, authority = "", path = "", query = ""] =
    address.replace(/^[^?]*@/s, "").match(/^([^/?;]*)\/?([^/?;]*)(.*)/s) ?? [];
  const hosts = (query.match(/[?&]host=([^&]+)/)?.[1] ?? authority)
    .split(",")
    .filter(Boolean)
    .map((host) => host.replace(/^tcp\(|\)$/g, ""))
    .map((host) =>
      /^(\/|%2F)/i.test(host) ? "localhost" : (host.match(/^\[(.*)\]/)?.[1] ?? host.replace(/:[^:]*$/, "")),
    );
  const isWeb = /^(https?|ssh|tcp|oci):/.test(value);
  return { hosts, database: isWeb || /^\d*$/.test(path) ? undefined : path };
}

export const isLoopback = (host: string): boolean => /^(localhost|127\.[\d.]+|::1|0\.0\.0\.0)$/.test(host);

/** Names and addresses as targets. With none at all, the target is not known. */
export function targetsFrom(values: readonly (string | undefined)[]): Targets {
  const [names, hosts] = [[] as string[], [] as string[]];
  for (const value of values) {
    if (!value) continue;
    const parts = partsOf(value);
    const machines = parts?.hosts.map((host) => (isKnown(host) ? host.toLowerCase() : host)) ?? [];
    hosts.push(...machines);
    names.push(...(parts ? [...machines, ...(parts.database ? [parts.database] : [])] : [value]));
  }
  if (hosts.some(isLoopback)) names.push("localhost");
  const unknown = names.length === 0 ? hole("where it lands") : names.find((name) => !isKnown(name));
  return {
    names: [...new Set(names.filter(isKnown))],
    hosts: hosts.filter((host) => isKnown(host) && !isLoopback(host)),
    unknown: unknown && readable(unknown),
  };
}

export const targetsOf = (tool: Tool, call: ToolCall): Targets =>
  targetsFrom([
    ...(tool.moreTargets?.(call) ?? []).map((value) => value && withDotenvValues(call, value)),
    ...(tool.targets ?? []).map((item) =>
      item.startsWith("host ") ? asHost(firstOf(call, item.slice(5))) : firstOf(call, item),
    ),
  ]);
