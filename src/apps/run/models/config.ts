import * as v from "valibot";
import { type Host, readText } from "../../../host/host.ts";
import { join } from "../../../host/paths.ts";
import { UserError } from "../../../host/user-error.ts";
import { parseToml } from "../../../syntax/formats/toml.ts";
import { checkedDocument } from "../document.ts";
import { ownFolder } from "../own-folder.ts";
import { API_NAMES, APIS, type ApiName } from "./apis.ts";

export interface Endpoint {
  readonly name: string;
  readonly api: ApiName;
  readonly url: string;
  /** Absent for a server that takes no key. */
  readonly keyVariable?: string;
  readonly needsKey: boolean;
  readonly window: number;
  /** The most tokens of one reply. Absent for the provider's default. */
  readonly maxOutputTokens?: number;
  readonly silenceSeconds: number;
}

export interface ModelFlags {
  readonly model?: string;
  readonly baseUrl?: string;
  readonly alias?: readonly string[];
  readonly window?: number;
  readonly maxOutputTokens?: number;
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
const SILENCE_SECONDS = 300;

interface BuiltInProvider {
  /** The first one that is set holds the key. */
  readonly keyVariables: readonly string[];
  readonly urlVariable: string;
  readonly origin: string;
  /** Each provider's own clients take the URL without this path. */
  readonly path: string;
}

const BUILT_IN = {
  anthropic: {
    keyVariables: ["ANTHROPIC_API_KEY"],
    urlVariable: "ANTHROPIC_BASE_URL",
    origin: "https://api.anthropic.com",
    path: "/v1",
  },
  google: {
    keyVariables: ["GEMINI_API_KEY", "GOOGLE_GENERATIVE_AI_API_KEY", "GOOGLE_API_KEY"],
    urlVariable: "GOOGLE_GEMINI_BASE_URL",
    origin: "https://generativelanguage.googleapis.com",
    path: "/v1beta",
  },
  groq: {
    keyVariables: ["GROQ_API_KEY"],
    urlVariable: "GROQ_BASE_URL",
    origin: "https://api.groq.com",
    path: "/openai/v1",
  },
  cerebras: {
    keyVariables: ["CEREBRAS_API_KEY"],
    urlVariable: "CEREBRAS_BASE_URL",
    origin: "https://api.cerebras.ai",
    path: "/v1",
  },
} satisfies Partial<Record<ApiName, BuiltInProvider>>;

export const BUILT_IN_NAMES = Object.keys(BUILT_IN) as (keyof typeof BUILT_IN)[];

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
        api: v.optional(v.picklist(API_NAMES), "openai"),
        url: v.pipe(v.string(), v.check(isWebAddress, "must start with http:// or https://")),
        "key-env": v.optional(
          v.pipe(
            v.string(),
            v.check((name) => /^[A-Za-z_]\w*$/.test(name), "must name a variable"),
          ),
        ),
        window: positive,
        "max-output-tokens": v.optional(v.pipe(v.number(), v.integer("must be a whole number"), v.gtValue(0))),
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
    window = APIS[api].window,
    maxOutputTokens,
    silenceSeconds = SILENCE_SECONDS,
  } = more;
  return { name, api, url, keyVariable, needsKey, window, maxOutputTokens, silenceSeconds };
}

function builtInEndpoint(name: keyof typeof BUILT_IN, env: Host["env"]): Endpoint {
  const { keyVariables, urlVariable, origin, path } = BUILT_IN[name];
  const url = (env[urlVariable] || origin).replace(/\/$/, "");
  const keyVariable = keyVariables.find((variable) => env[variable]?.trim()) ?? keyVariables[0];
  return endpoint(name, name, /\/v1(alpha|beta)?$/.test(url) ? url : url + path, { keyVariable });
}

/** `OPENAI_BASE_URL` often names a local server, which needs no key and may know only Chat Completions. */
function openAiEndpoint({ OPENAI_BASE_URL: url }: Host["env"]): Endpoint {
  const keyVariable = "OPENAI_API_KEY";
  return url
    ? endpoint("openai", "openai", url, { keyVariable, needsKey: false })
    : endpoint("openai", "openai-responses", "https://api.openai.com/v1", { keyVariable });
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
  const ofEnvironment = ALIASES.map((name): [string, string] => [
    name,
    env[`CERROJO_MODEL_${name.toUpperCase()}`] ?? "",
  ]);
  const pairs = [...Object.entries(file.aliases), ...ofEnvironment, ...(flags.alias ?? []).map(aliasFrom)];
  const aliases = new Map(pairs.filter(([, model]) => model !== ""));
  const model = flags.model ?? (env.CERROJO_MODEL || file.model);
  // An endpoint's key is withheld from hooks and MCP servers, which may need the key of a provider that the run does not use.
  const isInUse = (name: string): boolean =>
    name === "anthropic" ||
    (flags.baseUrl === undefined &&
      !(name in file.providers) &&
      [model, ...aliases.values()].some((one) => one?.startsWith(`${name}/`)));
  const endpoints = [
    ...BUILT_IN_NAMES.filter(isInUse).map((name) => builtInEndpoint(name, env)),
    openAiEndpoint(env),
    ...Object.entries(file.providers).map(([name, one]) =>
      endpoint(name, one.api, one.url, {
        keyVariable: one["key-env"],
        window: one.window,
        maxOutputTokens: one["max-output-tokens"],
        silenceSeconds: one.timeout,
      }),
    ),
  ];
  const withFlags = (one: Endpoint): Endpoint => ({
    ...one,
    window: flags.window ?? one.window,
    maxOutputTokens: flags.maxOutputTokens ?? one.maxOutputTokens,
  });
  const optionalKey = { keyVariable: "CERROJO_API_KEY", needsKey: false };
  return {
    sole: flags.baseUrl === undefined ? undefined : withFlags(endpoint("custom", "openai", flags.baseUrl, optionalKey)),
    model,
    aliases,
    endpoints: new Map(endpoints.map((one) => [one.name, withFlags(one)])),
  };
}
