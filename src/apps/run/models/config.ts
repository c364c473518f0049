import * as v from "valibot";
import { type Host, readText } from "../../../host/host.ts";
import { join } from "../../../host/paths.ts";
import { UserError } from "../../../host/user-error.ts";
import { parseToml } from "../../../syntax/formats/toml.ts";
import { checkedDocument } from "../document.ts";
import { ownFolder } from "../own-folder.ts";

export interface Endpoint {
  readonly name: string;
  readonly api: "anthropic" | "openai";
  readonly url: string;
  /** Absent for a server that takes no key. */
  readonly keyVariable?: string;
  readonly needsKey: boolean;
  readonly window: number;
  readonly silenceSeconds: number;
}

export interface ModelFlags {
  readonly model?: string;
  readonly baseUrl?: string;
  readonly alias?: readonly string[];
  readonly window?: number;
}

export interface ModelConfig {
  /** Absent when nothing chose one. */
  readonly model?: string;
  readonly aliases: ReadonlyMap<string, string>;
  readonly endpoints: ReadonlyMap<string, Endpoint>;
  /** The one that `--base-url` gives, which has every model. */
  readonly sole?: Endpoint;
}

export const ALIASES = ["haiku", "sonnet", "opus"];
const WINDOWS = { anthropic: 200_000, openai: 128_000 };
const SILENCE_SECONDS = 300;

const isWebAddress = (text: string): boolean => /^https?:\/\//.test(text) && URL.canParse(text);
const positive = v.optional(v.pipe(v.number(), v.gtValue(0)));
const fileSchema = v.strictObject({
  version: v.literal(1),
  model: v.optional(v.string()),
  aliases: v.optional(v.record(v.string(), v.string()), {}),
  providers: v.optional(
    v.record(
      v.string(),
      v.strictObject({
        api: v.optional(v.picklist(["openai", "anthropic"]), "openai"),
        url: v.pipe(v.string(), v.check(isWebAddress, "must start with http:// or https://")),
        "key-env": v.optional(
          v.pipe(
            v.string(),
            v.check((name) => /^[A-Za-z_]\w*$/.test(name), "must name a variable"),
          ),
        ),
        window: positive,
        // Node's `fetch` gives up by itself after that long.
        timeout: v.optional(v.pipe(v.number(), v.gtValue(0), v.maxValue(SILENCE_SECONDS))),
      }),
    ),
    {},
  ),
});

function endpoint(name: string, api: Endpoint["api"], url: string, more: Partial<Endpoint>): Endpoint {
  if (!isWebAddress(url)) throw new UserError(`The URL of the ${name} endpoint must start with http:// or https://.`);
  const {
    keyVariable,
    needsKey = keyVariable !== undefined,
    window = WINDOWS[api],
    silenceSeconds = SILENCE_SECONDS,
  } = more;
  return { name, api, url, keyVariable, needsKey, window, silenceSeconds };
}

function aliasFrom(typed: string): [string, string] {
  const [, name, model] = /^([^=]+)=(.+)$/.exec(typed) ?? [];
  if (!name || !model)
    throw new UserError(`--alias takes NAME=MODEL, such as haiku=openai/gpt-5-mini, not "${typed}".`);
  return [name, model];
}

/** From flags, then the process's environment, then the user's file. A repository has no say: not even its `env`. */
export function modelConfig(host: Host, flags: ModelFlags): ModelConfig {
  const { env } = host;
  const path = join(ownFolder(host), "models.toml");
  const file = checkedDocument(fileSchema, path, parseToml(readText(host, path) ?? "version = 1"));
  // Anthropic's own clients take the URL without its version.
  const anthropicUrl = (env.ANTHROPIC_BASE_URL || "https://api.anthropic.com").replace(/(\/v1)?\/?$/, "/v1");
  const endpoints = [
    endpoint("anthropic", "anthropic", anthropicUrl, { keyVariable: "ANTHROPIC_API_KEY" }),
    endpoint("openai", "openai", env.OPENAI_BASE_URL || "https://api.openai.com/v1", {
      keyVariable: "OPENAI_API_KEY",
      needsKey: !env.OPENAI_BASE_URL,
    }),
    ...Object.entries(file.providers).map(([name, one]) =>
      endpoint(name, one.api, one.url, {
        keyVariable: one["key-env"],
        window: one.window,
        silenceSeconds: one.timeout,
      }),
    ),
  ];
  const ofEnvironment = ALIASES.map((name): [string, string] => [
    name,
    env[`CERROJO_MODEL_${name.toUpperCase()}`] ?? "",
  ]);
  const aliases = [...Object.entries(file.aliases), ...ofEnvironment, ...(flags.alias ?? []).map(aliasFrom)];
  const ofFlag = { keyVariable: "CERROJO_API_KEY", needsKey: false, window: flags.window };
  return {
    sole: flags.baseUrl === undefined ? undefined : endpoint("custom", "openai", flags.baseUrl, ofFlag),
    model: flags.model ?? (env.CERROJO_MODEL || file.model),
    aliases: new Map(aliases.filter(([, model]) => model !== "")),
    endpoints: new Map(endpoints.map((one) => [one.name, { ...one, window: flags.window ?? one.window }])),
  };
}
