import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import { json } from "node:stream/consumers";
import { expect, test } from "vitest";
import { scratch } from "../support/scratch.ts";
import { call, calls, delegate, KEY, MCP_SERVER, mcpAnswer, mcpServer, playIn, read, settings } from "./support.ts";

const edit = (file_path, old_string, new_string, more) => call("Edit", { file_path, old_string, new_string, ...more });
const write = (file_path, content) => call("Write", { file_path, content });

async function outputs(files, ...made) {
  const { repo, results } = await playIn(files, { main: [calls(...made)] }, { session: { mode: "acceptEdits" } });
  return { repo, texts: results.map(({ text }) => text.replaceAll(`${repo.root}/`, "")) };
}

test("Read numbers lines, and says how to go on", async () => {
  const files = { "a ñ.txt": "\uFEFFone\r\ntwo\r\nthree\r\n", "long.txt": "a line\n".repeat(90_000), "a.png": "\0" };
  const part = call("Read", { file_path: "a ñ.txt", offset: 2, limit: 1 });
  const { texts } = await outputs(
    files,
    read("a ñ.txt"),
    part,
    read("long.txt"),
    read("a.png"),
    read("gone"),
    read("."),
  );
  expect(texts).toEqual([
    "1\tone\n2\ttwo\n3\tthree",
    "2\ttwo\n[The file has 3 lines. Read on with offset 3.]",
    expect.stringMatching(/\n2000\ta line\n\[The file has 90000 lines\. Read on with offset 2001\.\]$/),
    "a.png is not UTF-8 text.",
    "gone does not exist.",
    expect.stringContaining("is not a file"),
  ]);
});

test("Edit keeps the BOM and line endings, and changes nothing when in doubt", async () => {
  const latin = Buffer.from("caf\xe9 one", "latin1");
  const { repo, texts } = await outputs(
    { "a.txt": "\uFEFFone\r\ntwo\r\n", "b.txt": "x x", "latin.txt": latin },
    ...[edit("a.txt", "one\ntwo", "$&\n2"), edit("b.txt", "x", "y"), edit("b.txt", "z", "y")],
    ...[edit("b.txt", "x", "w", { replace_all: true }), edit("latin.txt", "one", "two")],
  );
  expect([repo.read("a.txt"), repo.read("b.txt")]).toEqual(["\uFEFF$&\r\n2\r\n", "w w"]);
  expect(texts.slice(1, 3)).toEqual([
    expect.stringContaining("occurs 2 times"),
    expect.stringContaining("does not hold"),
  ]);
  expect(fs.readFileSync(repo.at("latin.txt"))).toEqual(latin);
});

test("Write replaces only what the agent has seen", async () => {
  const repo = scratch({ "a.txt": "old" });
  const meanwhile = () => {
    repo.write({ "a.txt": "a person's work" });
    fs.utimesSync(repo.at("a.txt"), 1, 1);
    return calls(write("a.txt", "lost"));
  };
  const made = [
    write("a.txt", "blind"),
    read("a.txt"),
    edit("a.txt", "old", "x"),
    write("a.txt", "new"),
    write("d/b.txt", "b"),
  ];
  const { results } = await playIn(repo, { main: [calls(...made), meanwhile] }, { session: { mode: "acceptEdits" } });
  expect(results.map(({ outcome }) => outcome)).toEqual(["failed", "ok", "ok", "ok", "ok", "failed"]);
  expect([repo.read("a.txt"), repo.read("d/b.txt")]).toEqual(["a person's work", "b"]);
});

test("Glob and Grep leave out what git ignores and what the locks close", async () => {
  const policy =
    'version = 1\n[[rule]]\nid = "no-keys"\nsay = "No keys."\ndeny = [{ effect = "read", paths = ["keys.ts"] }]';
  const found = Object.fromEntries(
    ["src/a.ts", "b.md", "out/c.ts", "secret/d.ts", "keys.ts"].map((name) => [name, "a\nNeedle\n"]),
  );
  const { texts } = await outputs(
    {
      ...found,
      ".gitignore": "out",
      "cerrojo.toml": policy,
      ...settings({ permissions: { deny: ["Read(secret/**)"] } }),
    },
    call("Glob", { pattern: "*/*.ts" }),
    call("Grep", { pattern: "Ne+dle" }),
    call("Grep", { pattern: "needle", "-i": true, glob: "*.md", output_mode: "content" }),
    call("Grep", { pattern: "(" }),
  );
  expect(texts).toEqual(["src/a.ts", "b.md\nsrc/a.ts", "b.md:2:Needle", expect.stringContaining("The search failed")]);
});

test("Grep shows no file that a rule closes by its link, by an ask, or under an odd name", async () => {
  const found = Object.fromEntries(["real/a", "real/b", "private/c", "secret/x\ny"].map((name) => [name, "Needle\n"]));
  const permissions = { deny: ["Read(/link/a)", "Read(secret/**)"], ask: ["Read(private/**)"] };
  const grep = (path) => call("Grep", { pattern: "Needle", path, output_mode: "content", "-C": 1 });
  const { results } = await playIn(
    { ...found, link: { link: "real" }, ...settings({ permissions }) },
    { main: [calls(grep("link"), grep("."), grep("private"))] },
    { ask: async () => true },
  );
  expect(results.map(({ decision, text }) => [decision, text])).toEqual([
    ["allow", "link/b:1:Needle"],
    ["allow", "real/a:1:Needle\nreal/b:1:Needle"],
    ["ask", "private/c:1:Needle"],
  ]);
});

test("Write does not replace a key with the mark that stood for it", async () => {
  const repo = scratch({ "keys.txt": `A=${KEY}\n` }, { git: false });
  repo.env.ANTHROPIC_API_KEY = KEY;
  const { texts } = await outputs(repo, read("keys.txt"), write("keys.txt", "A=[key removed]\nB=1\n"));
  expect([texts[1], repo.read("keys.txt")]).toEqual([expect.stringContaining("would destroy it"), `A=${KEY}\n`]);
});

test("the tools of the project's MCP servers meet the locks, and a broken server is left out", async () => {
  const mcpServers = { notes: mcpServer, broken: { command: "sh", args: ["-c", "echo No token >&2"] } };
  const files = {
    ...{ ...MCP_SERVER, ".mcp.json": JSON.stringify({ mcpServers }) },
    ...settings({ permissions: { allow: ["mcp__notes__echo"] } }),
  };
  const main = [
    calls(call("mcp__notes__echo", { text: "hi" }), call("mcp__notes__erase", {})),
    calls(delegate("Explore")),
  ];
  const { repo, of, requests, results, events } = await playIn(files, { main });
  expect(requests[0].tools).toEqual(expect.arrayContaining(["mcp__notes__echo", "mcp__notes__erase"]));
  expect(of("Explore")[0].tools.filter((name) => name.startsWith("mcp__"))).toEqual(["mcp__notes__echo"]);
  expect(results.slice(0, 2)).toMatchObject([{ text: "echo hi" }, { outcome: "refused", decision: "ask" }]);
  expect(events.find(({ type }) => type === "notice").text).toMatch(/^The MCP server broken is left out.*No token$/);
  expect(() => process.kill(Number(repo.read("server.pid")), 0)).toThrow("ESRCH");
});

test("an MCP server over HTTP gets its headers, with variables filled in", async () => {
  const tokens = new Set();
  const server = http.createServer(async (request, response) => {
    tokens.add(request.headers.authorization);
    const answer = request.method === "POST" ? mcpAnswer(await json(request)) : undefined;
    response
      .writeHead(request.method !== "POST" ? 405 : answer ? 200 : 202, { "content-type": "application/json" })
      .end(answer);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const notes = {
    type: "http",
    url: `http://127.0.0.1:${server.address().port}`,
    headers: { authorization: "${TOKEN}" },
  };
  const files = {
    ".mcp.json": JSON.stringify({ mcpServers: { notes } }),
    ...settings({ env: { TOKEN: "made-up" }, permissions: { allow: ["mcp__notes"] } }),
  };
  const { texts } = await outputs(files, call("mcp__notes__echo", { text: "hi" })).finally(() => server.close());
  expect([texts, [...tokens]]).toEqual([["echo hi"], ["made-up"]]);
});
