import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import net from "node:net";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { servePage } from "../../src/apps/lab/server.ts";
import { GITHUB_TOKEN } from "../support/made-up-secrets.ts";
import { scratch } from "../support/scratch.ts";
import { dataIn, exported, serve } from "./support.ts";

const FILES = { "CLAUDE.md": "Use pnpm.\n", "src/a.js": "const unlisted = 1;\n" };

async function ask(address, options = {}, body = undefined) {
  const [response] = await once(http.request(address, { agent: false, ...options }).end(body), "response");
  return {
    status: response.statusCode,
    headers: response.headers,
    body: Buffer.concat(await response.toArray()).toString(),
  };
}

const everyFile = (folder) =>
  fs.readdirSync(folder, { recursive: true }).map((name) => {
    const { size, mtimeMs } = fs.lstatSync(path.join(folder, name));
    return [name, size, mtimeMs];
  });

test("serves the page to this machine's names with its token, nothing else, and changes no file", async () => {
  const repo = scratch(FILES);
  repo.write({ "src/a.js": "const unlisted = 2;\n" });
  const before = everyFile(repo.top);
  const { address } = await serve(repo);
  const { hostname, port } = new URL(address);
  expect(hostname).toBe("127.0.0.1");

  const page = await ask(address);
  expect([page.status, page.headers["cache-control"]]).toEqual([200, "no-store"]);
  expect(page.headers["access-control-allow-origin"]).toBeUndefined();
  expect(dataIn(page.body, "snapshot").root).toBe(repo.root);
  expect(dataIn(page.body, "checked").findings).toBeInstanceOf(Array);
  expect((await ask(address, { method: "HEAD", headers: { host: `localhost:${port}` } })).status).toBe(200);

  const statusOf = async (options) => {
    const { status, body } = await ask(address, options);
    expect(body).not.toMatch(/pnpm|unlisted/);
    return status;
  };
  for (const host of ["example.com", `localhost.example.com:${port}`, `127.0.0.1.example.com`, "a.localhost"])
    expect(await statusOf({ headers: { host } }), host).toBe(403);
  for (const file of ["/CLAUDE.md", "/src/a.js", "/../repo/CLAUDE.md", "//", "/lab-page.js", "/.git/config"])
    expect(await statusOf({ path: file }), file).toBe(404);
  const token = new URL(address).searchParams.get("token");
  for (const query of [
    "",
    "?token=",
    `?token=${token.slice(1)}`,
    `?token=${token.slice(1)}x`,
    `?token=${token.slice(1)}%C3%A9`,
  ])
    expect(await statusOf({ path: `/${query}` }), query).toBe(403);
  for (const method of ["POST", "PUT", "DELETE", "OPTIONS"]) expect(await statusOf({ method }), method).toBe(405);
  expect(everyFile(repo.top)).toEqual(before);
});

test("questions need the token and this machine's name too, and their answers hold no secret", async () => {
  const repo = scratch({ ...FILES, "cerrojo.toml": 'version = 1\nuse = ["git"]\n' });
  repo.write({ "run.py": `import os\nos.system("git push -f https://me:${GITHUB_TOKEN}@example.com/a")\n` });
  const { address } = await serve(repo);
  await ask(address);
  const call = { kind: "shell", text: "python3 run.py" };
  const body = JSON.stringify({ agent: "claude", locks: "now", drills: [], draft: "", call });
  const post = (path, options, text = body) => ask(address, { method: "POST", path, ...options }, text);
  const { search } = new URL(address);
  const before = everyFile(repo.top);
  const answer = (await post(`/call${search}`)).body;
  expect(answer).toContain("force-push");
  expect(answer).not.toContain(GITHUB_TOKEN);
  for (const path of ["/call", "/keep", "/policy", "/review"]) {
    expect((await post(path)).status).toBe(403);
    expect((await post(path + search, { headers: { host: "example.com" } })).status).toBe(403);
    expect((await ask(address, { path: path + search })).status).toBe(404);
    expect(JSON.parse((await post(path + search, {}, "{")).body).error).toContain("JSON");
  }
  expect(everyFile(repo.top)).toEqual(before);
});

test.runIf(process.platform === "linux")("listens on loopback only", async () => {
  const { address } = await serve(scratch({}, { git: false }));
  const port = Number(new URL(address).port).toString(16).toUpperCase().padStart(4, "0");
  const sockets = ["tcp", "tcp6"].map((name) => `/proc/net/${name}`).filter(fs.existsSync);
  const listening = sockets.flatMap(
    (file) => fs.readFileSync(file, "utf8").match(new RegExp(`\\w+:${port}(?= \\S+ 0A )`, "g")) ?? [],
  );
  expect(listening).toEqual([`0100007F:${port}`]);
});

test("a reload shows the repository as it is then, with a broken policy too", async () => {
  const repo = scratch(FILES);
  const { address } = await serve(repo);
  expect((await ask(address)).body).toContain("Use pnpm.");
  repo.write({ "CLAUDE.md": "Use yarn.\n", "cerrojo.toml": "version = \n" });
  const { body } = await ask(address);
  expect(body).toContain("Use yarn.");
  expect(dataIn(body, "checked").findings.flatMap(({ places }) => places.map(({ file }) => file))).toContain(
    "cerrojo.toml",
  );
});

test("a repository that cannot be read gives the cause, and the server goes on", async () => {
  async function* failing() {
    yield "<body>";
    throw new Error("<it> is gone");
  }
  const pages = [failing, () => ["one ", "two"]];
  const address = await servePage({ page: () => pages.shift()() }, 0);
  expect(await ask(address)).toMatchObject({ body: expect.stringContaining("&lt;it> is gone") });
  expect(await ask(address)).toMatchObject({ status: 200, body: "one two" });
});

test("a port in use gives the cause and the address", async () => {
  const other = net.createServer().listen(0, "127.0.0.1");
  onTestFinished(() => void other.close());
  await once(other, "listening");
  const { port } = other.address();
  const { status, stderr } = scratch(FILES).cerrojo(["lab", "--no-open", "--port", `${port}`]);
  expect(status).toBe(2);
  expect(stderr.replace(/\s+/g, " ")).toContain(`http://127.0.0.1:${port}/: something else is using that port`);
});

test("the browser is handed the address, and without one the user is", async () => {
  const repo = scratch({ "~/browser": { executable: '#!/bin/sh\necho "$1" > "$HOME/opened"\n' } }, { git: false });
  const opened = await serve(repo, [], { BROWSER: repo.at("~/browser") });
  await expect.poll(() => repo.read("~/opened"), { timeout: 60_000 }).toBe(`${opened.address}\n`);
  const { address, output } = await serve(repo, [], { BROWSER: repo.at("~/missing") });
  await expect.poll(output, { timeout: 60_000 }).toContain(`No browser could be started. Open ${address} yourself.`);
  expect((await ask(address)).status).toBe(200);
});

test.each([
  [["--port", "70000"], "The highest port is 65535"],
  [["--export", "src"], "src is a folder"],
  [["--export", "CLAUDE.md"], "CLAUDE.md exists and is no HTML file"],
  [["--agent", "clod"], "clod"],
  [["nowhere"], "There is no folder nowhere"],
])("lab %j is refused", (args, message) => {
  const repo = scratch(FILES);
  expect(repo.cerrojo(["lab", ...args])).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
  expect(repo.git("status", "--porcelain")).toBe("");
});

test("outside a repository, the export is of the example, and carries the licences of what it bundles", () => {
  const { html } = exported(scratch({ "CLAUDE.md": "Not for the page.\n" }, { git: false }));
  expect(dataIn(html, "snapshot").isExample).toBe(true);
  expect(html.includes("Not for the page")).toBe(false);
  for (const name of ["preact", "pathe", "unbash", "smol-toml"])
    expect(new RegExp(`^${name} \\d`, "m").test(html), name).toBe(true);
});
