import { APICallError } from "ai";
import type { Message } from "../message.ts";
import type { ApiName } from "./apis.ts";
import type { ModelRequest } from "./model.ts";

/** How to word requests for one server. A URL does not tell what is behind it, so this is learned from refusals. */
export interface Dialect {
  readonly api: ApiName;
  readonly maxTools?: number;
  readonly refusesReasoning?: boolean;
  /** Messages whose signatures the server cannot verify, as after `--resume` with another model or key. */
  readonly unverifiable?: ReadonlySet<Message>;
  /** OpenAI's reasoning models want the output limit as `max_completion_tokens`. */
  readonly refusesMaxTokens?: boolean;
}

interface Remedy {
  readonly refusal: RegExp;
  /** The change to make. False if it would not change the request, so that no refusal is answered twice. */
  change(dialect: Dialect, request: ModelRequest): Partial<Dialect> | false;
}

const USUAL_MAX_TOOLS = 128;

const REMEDIES: readonly Remedy[] = [
  {
    refusal: /v1\/responses|Responses API/i,
    change: ({ api }) => api === "openai" && { api: "openai-responses" },
  },
  {
    refusal: /\breasoning(_content)?\b.{0,40}(unsupported|not supported|not permitted)|not permitted.{0,60}reasoning/i,
    change: ({ refusesReasoning }) => !refusesReasoning && { refusesReasoning: true },
  },
  {
    refusal: /invalid_encrypted_content|(invalid|corrupted) thought.signature|thought.signature is not valid/i,
    change: ({ unverifiable }, { messages }) => !unverifiable && { unverifiable: new Set(messages) },
  },
  {
    refusal: /use .max_completion_tokens/i,
    change: ({ api, refusesMaxTokens }) => api === "openai" && !refusesMaxTokens && { refusesMaxTokens: true },
  },
  {
    refusal: /\btools\b.{0,40}(too long|maximum|at most)|too many tools|(maximum|at most).{0,20}\b(tools|function)/i,
    change: ({ maxTools = Infinity }, { tools }) =>
      Math.min(maxTools, tools.length) > USUAL_MAX_TOOLS && { maxTools: USUAL_MAX_TOOLS },
  },
];

/** The dialect to try next, if the error is a refusal that another wording of the request avoids. */
export function dialectAfter(error: unknown, dialect: Dialect, request: ModelRequest): Dialect | undefined {
  if (!APICallError.isInstance(error) || ![400, 404, 422].includes(error.statusCode ?? 0)) return undefined;
  const said = `${error.message} ${error.responseBody}`;
  const change = REMEDIES.map((one) => one.refusal.test(said) && one.change(dialect, request)).find(Boolean);
  return change ? { ...dialect, ...change } : undefined;
}
