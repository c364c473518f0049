import { setTimeout as sleep } from "node:timers/promises";
import { UserError } from "../../../host/user-error.ts";
import { APIS, type SdkModel, type SdkRequest } from "./apis.ts";
import type { Endpoint } from "./config.ts";
import { type Dialect, dialectAfter } from "./dialect.ts";
import { describeFailure, retryAfter } from "./failure.ts";
import { type Model, type ModelRequest, type Reply, WindowFull } from "./model.ts";
import { readReply } from "./sdk-reply.ts";
import { sdkRequest } from "./sdk-request.ts";

/** The built-in tools come first, so only MCP tools are ever left out. */
function withinToolLimit(request: ModelRequest, model: string, maxTools = Infinity): ModelRequest {
  const { tools } = request;
  if (tools.length <= maxTools) return request;
  request.onNotice(
    `${model} takes ${maxTools} tools at most, so ${tools.length - maxTools} are left out, from ${tools[maxTools]?.name} on. To choose which, deny the MCP servers or tools that it does not need.`,
  );
  return { ...request, tools: tools.slice(0, maxTools) };
}

async function oneTry(sdk: SdkModel, sent: SdkRequest, request: ModelRequest, silenceMs: number): Promise<Reply> {
  request.signal.throwIfAborted();
  const connection = new AbortController();
  const hangUp = (): void => connection.abort();
  const silence = new Error(`it sent nothing for ${silenceMs / 1000} s`);
  const timer = setTimeout(() => connection.abort(silence), silenceMs);
  request.signal.addEventListener("abort", hangUp);
  try {
    const { stream } = await sdk.doStream({ ...sent, abortSignal: connection.signal });
    return await readReply(stream, request, () => timer.refresh());
  } catch (error) {
    hangUp();
    throw connection.signal.reason === silence ? silence : error;
  } finally {
    clearTimeout(timer);
    request.signal.removeEventListener("abort", hangUp);
  }
}

export function providerModel(endpoint: Endpoint, id: string, apiKey: string | undefined): Model {
  const name = `${endpoint.name}/${id}`;
  let learned: Dialect = { api: endpoint.api };
  return {
    name,
    window: endpoint.window,
    async reply(asked) {
      for (let failures = 0; ; ) {
        // Subagents share this model, and may learn more while this request is under way.
        const dialect = learned;
        const api = APIS[dialect.api];
        const sdk = (await api.load({ baseURL: endpoint.url, apiKey }))(id);
        const request = withinToolLimit(asked, name, dialect.maxTools ?? api.maxTools);
        const sent = sdkRequest(request, dialect, endpoint.maxOutputTokens);
        try {
          return await oneTry(sdk, sent, request, endpoint.silenceSeconds * 1000);
        } catch (error) {
          if (request.signal.aborted || error instanceof UserError || error instanceof WindowFull) throw error;
          const next = dialectAfter(error, dialect, request);
          if (next && learned === dialect) learned = next;
          const { cause, waitMs } = next
            ? { cause: describeFailure(error, endpoint).cause, waitMs: 0 }
            : retryAfter(error, failures++, endpoint);
          request.onRetry(cause, waitMs);
          await sleep(waitMs, undefined, { signal: request.signal });
        }
      }
    },
  };
}
