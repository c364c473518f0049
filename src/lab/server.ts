import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { UserError } from "../host/user-error.ts";

const LOOPBACK = "127.0.0.1";
const HEADERS = {
  "Cache-Control": "no-store",
  "Content-Security-Policy": "frame-ancestors 'none'",
  "Cross-Origin-Resource-Policy": "same-origin",
  "Referrer-Policy": "no-referrer",
  "X-Content-Type-Options": "nosniff",
};

function refusalOf({ headers, method, url = "" }: IncomingMessage): readonly [number, string] | undefined {
  // A site that points its own name at this machine must not read the page. Any port will do, as a tunnel changes it.
  if (!/^(127\.0\.0\.1|localhost)(:\d+)?$/i.test(headers.host ?? "")) return [403, "Open this page as localhost."];
  if (method !== "GET" && method !== "HEAD") return [405, "This page can only be read."];
  return url.split("?")[0] === "/" ? undefined : [404, "There is only the page at /."];
}

/** Serves `page()`, made afresh for each visit, and nothing else. Gives the address. Port 0 is any that is free. */
export async function servePage(page: () => string, port: number): Promise<string> {
  function answer(request: IncomingMessage): readonly [number, string] {
    try {
      return refusalOf(request) ?? [200, page()];
    } catch (error) {
      return [500, `cerrojo could not read the repository: ${error instanceof Error ? error.message : error}`];
    }
  }
  const server = createServer((request, response) => {
    const [status, body] = answer(request);
    response.writeHead(status, {
      ...HEADERS,
      "Content-Type": `text/${status === 200 ? "html" : "plain"}; charset=utf-8`,
    });
    response.end(body);
  });
  await once(server.listen(port, LOOPBACK), "listening").catch(({ code }: NodeJS.ErrnoException) => {
    const cause = code === "EADDRINUSE" ? "something else is using that port" : `the system refuses it (${code})`;
    throw new UserError(
      `Cannot serve http://${LOOPBACK}:${port}/: ${cause}. Choose another with --port, or leave --port out.`,
    );
  });
  return `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/`;
}
