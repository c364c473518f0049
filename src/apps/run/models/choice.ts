import type { Host } from "../../../host/host.ts";
import { UserError } from "../../../host/user-error.ts";
import { ALIASES, BUILT_IN_NAMES, type Endpoint, type ModelConfig } from "./config.ts";
import type { Model, ModelChoice } from "./model.ts";
import { providerModel } from "./provider.ts";

const DEFAULT_MODEL = "sonnet";
const ANTHROPIC_GENERATION = "5-5";

function endpointFor({ aliases, endpoints, sole }: ModelConfig, typed: string): { endpoint: Endpoint; id: string } {
  const name = aliases.get(typed) ?? typed;
  const [provider = "", ...rest] = name.split("/");
  // With `--base-url` every name is that server's, since a name such as `openai/gpt-oss-20b` may be a model of its own.
  if (sole) return { endpoint: sole, id: name };
  const [named, anthropic] = [provider, "anthropic"].map((one) => endpoints.get(one));
  if (named && rest.join("") !== "") return { endpoint: named, id: rest.join("/") };
  if (anthropic && ALIASES.includes(name)) return { endpoint: anthropic, id: `claude-${name}-${ANTHROPIC_GENERATION}` };
  if (anthropic && name.startsWith("claude-")) return { endpoint: anthropic, id: name };
  throw new UserError(
    `It is not clear which endpoint has the model "${name}". Write PROVIDER/MODEL, with one of ${[...new Set([...BUILT_IN_NAMES, ...endpoints.keys()])].join(", ")}, or give --base-url.`,
  );
}

export function configuredModels(config: ModelConfig, env: Host["env"]): ModelChoice {
  if (config.sole && !config.model) throw new UserError("--base-url needs --model.");
  const modelNamed = (name: string): Model => {
    const { endpoint, id } = endpointFor(config, name);
    const key = env[endpoint.keyVariable ?? ""]?.trim() || undefined;
    if (key || !endpoint.needsKey) return providerModel(endpoint, id, key);
    throw new UserError(
      `${endpoint.keyVariable} is not set, and ${endpoint.name}/${id} needs it. Set it, choose another model with --model, or rehearse with --script.`,
    );
  };
  return (_subagent, wanted, parent) => {
    if (!parent && config.model) return modelNamed(config.model);
    // A repository may name only what the user has mapped, or another model of the provider that is already in use.
    const isAnthropic = parent
      ? parent.name.startsWith("anthropic/")
      : endpointFor(config, DEFAULT_MODEL).endpoint.name === "anthropic";
    const mayChoose = (name: string): boolean =>
      config.aliases.has(name) || (isAnthropic && (ALIASES.includes(name) || /^claude-[\w.-]+$/.test(name)));
    return wanted && mayChoose(wanted) ? modelNamed(wanted) : (parent ?? modelNamed(DEFAULT_MODEL));
  };
}
