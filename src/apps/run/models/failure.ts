import { APICallError } from "ai";
import { UserError } from "../../../host/user-error.ts";
import { isRecord, parseJson } from "../../../syntax/formats/json.ts";
import type { Endpoint } from "./config.ts";
import { WindowFull } from "./model.ts";

const MAX_RETRIES = 5;
const FIRST_WAIT_MS = 500;
const LONGEST_WAIT_MS = 60_000;
const MAX_QUOTED = 400;

/** Providers share no code for a full context window, so their wording is all there is to go by. */
const WINDOW_FULL = [
  /context[_ ](length|size|window|limit)/i, // OpenAI, OpenRouter, DeepSeek, Mistral, vLLM, llama.cpp, LM Studio
  /(prompt|input) (is )?too long|request_too_large/i, // Anthropic, Bedrock, Ollama
  /input tokens? .{0,30}exceeds? the (maximum|configured limit)/i, // Gemini, OpenAI
  /reduce the length of the messages/i, // Groq, Cerebras
  /maximum (prompt|model) length|range of input length/i, // xAI, vLLM, Qwen
  /prompt token count .{0,20}exceeds|exceeded model token limit/i, // Copilot, Kimi
];
/** Groq's refusal of too high an output limit mentions the window too, but no summary would help. */
const OUTPUT_LIMIT_TOO_HIGH = /max_(completion_)?tokens. must be less/;
/** These come with a 429 too, but waiting does not help. */
const OUT_OF_CREDIT = /insufficient_quota|spend_limit|credit_balance/;
/** An error inside a stream has a type and no status. These types will not go away on a retry. */
const PERMANENT = /^(invalid_request|authentication|permission|not_found|billing)_error$/;

function askedWait({ responseHeaders: headers = {}, responseBody = "" }: APICallError): number | undefined {
  const after = headers["retry-after"] ?? "";
  const waits = [
    Number.parseFloat(headers["retry-after-ms"] ?? ""),
    Number(after || "x") * 1000,
    Date.parse(after) - Date.now(),
    // Gemini names the wait in the body.
    Number(/"retryDelay":\s*"([\d.]+)s"/.exec(responseBody)?.[1]) * 1000,
  ];
  return waits.find((wait) => wait >= 0);
}

function adviceFor(status: number | undefined, { keyVariable }: Endpoint): string {
  if (status === 401 || status === 403) return ` Check the key${keyVariable ? ` in ${keyVariable}` : ""}.`;
  return status === 404 ? " Check the model's name and the endpoint's URL." : "";
}

/** An error's own fields. Servers put them at the top of the body, under `error`, or in a list of one. */
function fieldsOf(error: unknown): Record<string, unknown> {
  if (Array.isArray(error)) return fieldsOf(error[0]);
  if (!isRecord(error) && !(error instanceof Error)) return { message: error };
  const fields = error as Record<string, unknown>;
  return fields.error ? fieldsOf(fields.error) : fields;
}

interface Failure {
  /** For the user. */
  readonly cause: string;
  readonly status?: number;
  readonly isRetryable: boolean;
  /** All that the provider said. */
  readonly details: string;
}

export function describeFailure(error: unknown, endpoint: Endpoint): Failure {
  const call = APICallError.isInstance(error) ? error : undefined;
  const fields = fieldsOf(error);
  // For a body that it does not expect, the SDK's message is only "Bad Request".
  const message = fieldsOf(parseJson(call?.responseBody ?? "").value).message ?? fields.message;
  const said = String(message)
    .slice(0, MAX_QUOTED)
    .replace(/\.?\s*$/, ".");
  // A stream that breaks has already had its 200.
  const status = call?.statusCode !== undefined && call.statusCode >= 400 ? call.statusCode : undefined;
  return {
    cause: `${new URL(endpoint.url).host} ${status ? `answered ${status}` : "gave no whole reply"}: ${said}`,
    status,
    isRetryable: status ? call?.isRetryable === true : !PERMANENT.test(String(fields.type)),
    details: `${said} ${fields.type} ${fields.code} ${call?.responseBody}`,
  };
}

function isWindowFull({ status, details }: Failure): boolean {
  if (status === 413) return true;
  return status !== 429 && !OUTPUT_LIMIT_TOO_HIGH.test(details) && WINDOW_FULL.some((one) => one.test(details));
}

/** How long to wait before try number `attempt + 1`. Throws where trying again is no use. */
export function retryAfter(error: unknown, attempt: number, endpoint: Endpoint): { cause: string; waitMs: number } {
  const failure = describeFailure(error, endpoint);
  const { cause, status, isRetryable, details } = failure;
  if (isWindowFull(failure)) throw new WindowFull(cause);
  if (!isRetryable || OUT_OF_CREDIT.test(details)) throw new UserError(cause + adviceFor(status, endpoint));
  if (attempt >= MAX_RETRIES) throw new UserError(`${cause} It was tried ${attempt + 1} times.`);
  const asked = APICallError.isInstance(error) ? askedWait(error) : undefined;
  const waitMs = asked ?? FIRST_WAIT_MS * 2 ** attempt * (1 + Math.random() / 4);
  if (waitMs > LONGEST_WAIT_MS) throw new UserError(`${cause} It asks for a wait of ${Math.round(waitMs / 1000)} s.`);
  return { cause, waitMs: Math.round(waitMs) };
}
