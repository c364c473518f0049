import { randomBytes, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { messageOf, UserError } from "../../host/user-error.ts";

const LOOPBACK = "127.0.0.1";
const MAX_QUESTION_BYTES = 4_000_000;
const HEADERS = {
  "Cache-Control": "no-store",
  "Content-Security-Policy": "frame-ancestors 'none'",
  "Cross-Origin-Resource-Policy": "same-origin",
  "Referrer-Policy": "no-referrer",
  "X-Content-Type-Options": "nosniff",
};

export interface Site {
  /** Made afresh for each visit. */
  page(): AsyncIterable<string>;
  /** By path. Each takes and gives JSON. */
  readonly questions?: ReadonlyMap<string, (question: never) => Promise<unknown>>;
}

function carries(url: string, token: string): boolean {
  const given = Buffer.from(new URLSearchParams(url.split("?")[1]).get("token") ?? "");
  return given.length === token.length && timingSafeEqual(given, Buffer.from(token));
}

function refusalOf(
  { headers, method, url = "" }: IncomingMessage,
  token: string,
  isQuestion: boolean,
): readonly [number, string] | undefined {
  // A site that points its own name at this machine must not read the page. Any port will do, as a tunnel changes it.
  if (!/^(127\.0\.0\.1|localhost)(:\d+)?$/i.test(headers.host ?? "")) return [403, "Open this page as localhost."];
  if (isQuestion) {
    if (!(Number(headers["content-length"]) <= MAX_QUESTION_BYTES)) return [413, "The question is too long."];
  } else {
    if (method !== "GET" && method !== "HEAD") return [405, "This page can only be read."];
    if (url.split("?")[0] !== "/") return [404, "There is only the page at /."];
  }
  // Every user and program of this machine can reach the port.
  return carries(url, token) ? undefined : [403, "Open the whole address that `cerrojo lab` printed, with its token."];
}

/** A failure is an answer too, which the page shows. */
async function replyTo(request: IncomingMessage, answer: (question: never) => Promise<unknown>): Promise<string> {
  try {
    return JSON.stringify({ answer: await answer((await json(request)) as never) });
  } catch (error) {
    return JSON.stringify({ error: messageOf(error) });
  }
}

async function respond(site: Site, token: string, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const head = (status: number, type: string): ServerResponse =>
    response.writeHead(status, { ...HEADERS, "Content-Type": `${type}; charset=utf-8` });
  const answer = request.method === "POST" ? site.questions?.get(request.url?.split("?")[0] ?? "") : undefined;
  const refusal = refusalOf(request, token, answer !== undefined);
  if (refusal) return void head(refusal[0], "text/plain").end(refusal[1]);
  if (answer) return void head(200, "application/json").end(await replyTo(request, answer));
  head(200, "text/html");
  try {
    for await (const part of site.page()) {
      // Working out the next part holds up this process, so this one has to be on its way first.
      await new Promise((sent) => response.write(part, sent));
    }
    response.end();
  } catch (error) {
    const cause = messageOf(error).replaceAll("&", "&amp;").replaceAll("<", "&lt;");
    response.end(`<p class="notice" role="alert">cerrojo could not read the repository: ${cause}</p>`);
  }
}

/** Serves the site only at the address that it gives. Port 0 is any that is free. */
export async function servePage(site: Site, port: number): Promise<string> {
  const token = randomBytes(24).toString("hex");
  const server = createServer((request, response) => respond(site, token, request, response));
  await once(server.listen(port, LOOPBACK), "listening").catch(({ code }: NodeJS.ErrnoException) => {
    const cause = code === "EADDRINUSE" ? "something else is using that port" : `the system refuses it (${code})`;
    throw new UserError(
      `Cannot serve http://${LOOPBACK}:${port}/: ${cause}. Choose another with --port, or leave --port out.`,
    );
  });
  return `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/?token=${token}`;
}
