import { APICallError } from "ai";
import { UserError } from "../../../host/user-error.ts";
import { isRecord } from "../../../syntax/formats/json.ts";
import type { Endpoint } from "./config.ts";
import { WindowFull } from "./model.ts";

const MAX_RETRIES = 5;
const FIRST_WAIT_MS = 500;
const LONGEST_WAIT_MS = 60_000;
const MAX_QUOTED = 400;
const TOO_LONG = /prompt is too long|context[_ ](length|size|window|limit)|request_too_large/i;
/** These come with a 429 too, and no wait mends them. */
const NO_MONEY = /insufficient_quota|spend_limit|credit_balance/;
/** An error inside a stream has a type and no status. */
const LASTING = /^(invalid_request|authentication|permission|not_found|billing)_error$/;

function askedWait(headers: Readonly<Record<string, string>> = {}): number | undefined {
  const after = headers["retry-after"] ?? "";
  const waits = [
    Number.parseFloat(headers["retry-after-ms"] ?? ""),
    Number(after || "x") * 1000,
    Date.parse(after) - Date.now(),
  ];
  return waits.find((wait) => wait >= 0);
}

function adviceFor(status: number | undefined, { keyVariable }: Endpoint): string {
  if (status === 401 || status === 403) return ` Check the key${keyVariable ? ` in ${keyVariable}` : ""}.`;
  return status === 404 ? " Check the model's name and the endpoint's URL." : "";
}

/** How long to wait before try number `attempt + 1`. Throws where trying again is no use. */
export function retryAfter(error: unknown, attempt: number, endpoint: Endpoint): { cause: string; waitMs: number } {
  const call = APICallError.isInstance(error) ? error : undefined;
  const fields = isRecord(error) || error instanceof Error ? (error as Record<string, unknown>) : { message: error };
  const said = String(fields.message)
    .slice(0, MAX_QUOTED)
    .replace(/\.?\s*$/, ".");
  const details = `${said} ${fields.type} ${fields.code} ${call?.responseBody}`;
  // A stream that breaks has already had its 200.
  const status = call?.statusCode !== undefined && call.statusCode >= 400 ? call.statusCode : undefined;
  const cause = `${new URL(endpoint.url).host} ${status ? `answered ${status}` : "gave no whole reply"}: ${said}`;
  if (status === 413 || (status !== 429 && TOO_LONG.test(details))) throw new WindowFull(cause);
  const mayPass = status ? call?.isRetryable : !LASTING.test(String(fields.type));
  if (!mayPass || NO_MONEY.test(details)) throw new UserError(cause + adviceFor(status, endpoint));
  if (attempt >= MAX_RETRIES) throw new UserError(`${cause} It was tried ${attempt + 1} times.`);
  const waitMs = askedWait(call?.responseHeaders) ?? FIRST_WAIT_MS * 2 ** attempt * (1 + Math.random() / 4);
  if (waitMs > LONGEST_WAIT_MS) throw new UserError(`${cause} It asks for a wait of ${Math.round(waitMs / 1000)} s.`);
  return { cause, waitMs: Math.round(waitMs) };
}
