import { randomBytes } from "node:crypto";
import { APICallError } from "ai";
import { describe, expect, test } from "vitest";
import { keyShield } from "../../src/apps/run/keys.ts";
import { configuredModels } from "../../src/apps/run/models/choice.ts";
import { modelConfig } from "../../src/apps/run/models/config.ts";
import { retryAfter } from "../../src/apps/run/models/failure.ts";
import { WindowFull } from "../../src/apps/run/models/model.ts";
import { newTranscript, resumedTranscript } from "../../src/apps/run/transcript.ts";
import { inMemory } from "../support/recordings.ts";
import { scratch } from "../support/scratch.ts";
import { refusal, standIn, toolNames } from "./stand-ins.ts";
import { call, calls, inert, KEY, play, read } from "./support.ts";

const MODELS = {
  anthropic: "claude-sonnet-5-5",
  openai: "gpt-5.6",
  google: "gemini-3-pro-preview",
  groq: "openai/gpt-oss-120b",
  cerebras: "gpt-oss-120b",
};
const THINKS_AND_READS = { think: "Let me look", say: "Looking.", ...calls(read("a.txt"), read("b.txt")) };
const manyTools = (count) => [inert("Read"), ...Array.from({ length: count }, (_, at) => inert(`mcp__big__t${at}`))];

/** Runs against a stand-in for `provider`, configured with that provider's own API unless `api` names another. */
async function talk(provider, turns, { api, flags, files, more = "", ...options } = {}) {
  const { url, close, sent, refused } = await standIn(provider, turns);
  const own = provider === "openai" ? "openai-responses" : provider;
  const config = `version = 1\n[providers.p]\nurl = "${url}"\napi = "${api ?? own}"\n${more}`;
  const { session } = inMemory({ files: { "home/.cerrojo/models.toml": config, ...files }, env: {} });
  const model = `p/${MODELS[provider] ?? "some-model"}`;
  const models = configuredModels(modelConfig(session.host, { model, ...flags }), {});
  const played = await play(session, {}, { models, tools: [inert("Read")], ...options }).finally(close);
  return { ...played, sent, refused, all: (type) => played.events.filter((event) => event.type === type) };
}

describe.each(Object.keys(MODELS))("%s", (provider) => {
  test("two rounds of calls are accepted, with the output limit", async () => {
    const flags = { maxOutputTokens: 777 };
    const { end, sent, refused } = await talk(provider, [THINKS_AND_READS, THINKS_AND_READS], { flags });
    expect([end.ending, end.answer, refused]).toEqual(["done", "Done.", []]);
    expect(end.usage).toMatchObject([{ turns: 3 }]);
    expect(sent[2].text).toMatch(/"(max_tokens|max_output_tokens|max_completion_tokens|maxOutputTokens)":777/);
    expect(sent[2].text).toContain(provider === "google" ? '"thoughtSignature":"signature-2"' : "Let me look");
  });

  test("long tool names are shortened for the provider, and rules still see the real ones", async () => {
    const names = ["erase", "list"].map((verb) => `mcp__${"server".repeat(5)}__${verb}_${"thing".repeat(9)}`);
    const permissions = { ask: [names[0]], allow: [names[1]] };
    const both = ({ body }) => calls(...toolNames(body).map((name) => call(name, {})), call("no such.tool", {}));
    const { end, results, refused } = await talk(provider, [both], {
      tools: names.map(inert),
      files: { "home/.claude/settings.json": JSON.stringify({ permissions }) },
    });
    expect([end.ending, refused]).toEqual(["done", []]);
    expect(results).toMatchObject([{ tool: names[0], decision: "ask" }, { tool: names[1], outcome: "ok" }, {}]);
  });

  test("tools over the limit are left out, and the user is told once", async () => {
    const { end, sent, refused, all } = await talk(provider, [calls(read("a"))], { tools: manyTools(599) });
    const most = { anthropic: 600, google: 512 }[provider] ?? 128;
    expect([end.ending, refused, toolNames(sent[1].body).length]).toEqual(["done", [], most]);
    expect(toolNames(sent[1].body)).toContain("Read");
    const told = expect.stringContaining(`${600 - most} are left out, from mcp__big__t${most - 1} on`);
    expect(all("notice").map(({ text }) => text)).toEqual(most < 600 ? [told] : []);
  });

  test.each([{ say: "All good" }, calls(read("a"))])(
    "an unknown finish reason after %j is no success",
    async (turn) => {
      const { end, results } = await talk(provider, [{ ...turn, finish: "brand_new" }]);
      expect([end.ending, results]).toEqual(["error", []]);
      expect(end.why).toContain("brand_new");
    },
  );

  test("a stream that ends with no finish reason runs nothing, and is asked for again", async () => {
    const { end, results, all } = await talk(provider, [{ ...THINKS_AND_READS, breaks: "end" }]);
    expect([end.answer, results, all("retry").length]).toEqual(["Done.", [], 1]);
  });

  test("a reply cut at the output limit is continued, unless it is empty three times", async () => {
    const cut = await talk(provider, [{ say: "One, ", cutShort: true }, { say: "two." }]);
    expect(cut.end.answer).toBe("One, two.");
    const { end, sent, refused } = await talk(provider, Array(9).fill({ think: "Hm", cutShort: true }));
    expect([end.ending, sent.length, refused]).toEqual(["error", 3, []]);
    expect(end.why).toContain("--max-output-tokens");
  });

  test("a full window is compacted, and calls go on after it", async () => {
    const full = {
      anthropic: { say: "So", finish: "model_context_window_exceeded" },
      openai: { breaks: refusal("Your input exceeds the context window of this model.").error },
      google: refusal("The input token count (9) exceeds the maximum number of tokens allowed (8).", { code: 400 }),
      groq: refusal("Please reduce the length of the messages or completion."),
      cerebras: { status: 400, body: { message: "Please reduce the length of the messages or completion." } },
    }[provider];
    const { end, sent, refused, all } = await talk(provider, [
      THINKS_AND_READS,
      full,
      { say: "In short" },
      THINKS_AND_READS,
    ]);
    expect([end.ending, refused, all("compacted").length, sent.length]).toEqual(["done", [], 1, 5]);
    expect(sent[4].text).toContain("In short");
    expect(sent[4].text).not.toContain("signature-1");
  });
});

test("a deny rule for a server makes room for the tools after it", async () => {
  const files = { "home/.claude/settings.json": JSON.stringify({ permissions: { deny: ["mcp__big"] } }) };
  const { sent } = await talk("groq", [], { files, tools: [...manyTools(199), inert("mcp__small__t")] });
  expect(toolNames(sent[0].body)).toEqual(["Read", "mcp__small__t"]);
});

describe("a stored transcript", () => {
  const opaque = () => randomBytes(90).toString("base64");
  async function resumed(provider, turns, [next = provider, nextTurns = []] = []) {
    const { host, cwd } = scratch({}).session();
    await talk(provider, turns, { transcript: newTranscript(host, cwd) });
    return talk(next, nextTurns, { transcript: resumedTranscript(host, cwd, "last") });
  }

  test("gives Gemini the signatures of its calls and its text back", async () => {
    const [ofCall, ofText] = [opaque(), opaque()];
    const { sent, refused } = await resumed("google", [
      { ...THINKS_AND_READS, signature: ofCall },
      { say: "Read.", signature: ofText },
    ]);
    expect(refused).toEqual([]);
    const replies = sent[0].body.contents.filter(({ role }) => role === "model");
    expect(replies.map(({ parts }) => parts.map((part) => part.thoughtSignature))).toEqual([
      [undefined, ofCall, undefined],
      [ofText],
    ]);
  });

  test("gives OpenAI its encrypted reasoning back, and asks it to store nothing", async () => {
    const think = opaque();
    const { sent } = await resumed("openai", [{ ...THINKS_AND_READS, think }]);
    expect(sent[0].body).toMatchObject({
      store: false,
      include: ["reasoning.encrypted_content"],
      tools: [{ strict: false }],
    });
    expect(sent[0].body.input.slice(2, 4)).toMatchObject([{ encrypted_content: think }, { phase: "commentary" }]);
  });

  test.each([
    ["groq", "google"],
    ["google", "openai"],
    ["openai", "cerebras"],
  ])("of %s resumes with %s", async (first, next) => {
    const { end, refused } = await resumed(first, [THINKS_AND_READS], [next]);
    expect([end.ending, refused]).toEqual(["done", []]);
  });

  test("goes on without the signatures that another model cannot verify, and keeps new ones", async () => {
    const turns = [refusal("Corrupted thought signature.", { code: 400 }), THINKS_AND_READS];
    const { end, sent } = await resumed("google", [{ ...THINKS_AND_READS, signature: "old-one" }], ["google", turns]);
    expect(end.ending).toBe("done");
    expect(sent[2].text).not.toContain("old-one");
    expect(sent[2].text).toContain('"signature-2"');
  });
});

describe("a server that is configured as Chat Completions", () => {
  const api = "openai";

  test.each([
    ["openai", 1],
    ["groq", 1],
    ["cerebras", 1],
    ["google over Chat Completions", 0],
  ])("may be %s, after %i refusal", async (provider, count) => {
    const { end, refused } = await talk(provider, Array(3).fill(THINKS_AND_READS), { api });
    expect([end.ending, refused.length]).toEqual(["done", count]);
  });

  test.each([
    ["lenient", 200],
    ["groq", 128],
  ])("as %s gets %i of 200 tools", async (provider, count) => {
    const { sent } = await talk(provider, [], { api, tools: manyTools(199) });
    expect(sent[0].body.tools).toHaveLength(count);
  });

  test("gets the output limit under the name that it asks for", async () => {
    const turns = [refusal("Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")];
    const { sent } = await talk("lenient", turns, { api, more: "max-output-tokens = 50" });
    expect(sent.map(({ body }) => [body.max_tokens, body.max_completion_tokens])).toEqual([
      [50, undefined],
      [undefined, 50],
    ]);
  });

  test("ends the run if it repeats a refusal", async () => {
    const { end, sent } = await talk("lenient", Array(9).fill(refusal("property 'reasoning_content' is unsupported")), {
      api,
    });
    expect([end.ending, sent.length]).toEqual(["error", 2]);
  });

  test.each([
    ["eos", "Fine"],
    ["insufficient_system_resource", "Done."],
    ["tool_calls", "Done."],
  ])("that finishes a text with %s answers %s", async (finish, answer) => {
    expect((await talk("lenient", [{ say: "Fine", finish }], { api })).end).toMatchObject({ ending: "done", answer });
  });
});

describe("a provider's error", () => {
  const waitFor = (statusCode, body) =>
    retryAfter(new APICallError({ message: "Bad Request", statusCode, responseBody: JSON.stringify(body) }), 0, {
      url: "http://127.0.0.1",
    }).waitMs;

  test.each([
    "input length and `max_tokens` exceed context limit: 190000 + 32000 > 200000",
    "Input is too long for requested model.",
    "Input tokens exceed the configured limit of 272000 tokens.",
    "This model's maximum prompt length is 131072 but the request contains 537812 tokens.",
    "the request exceeds the available context size",
    "prompt token count of 9 exceeds the limit of 8",
    "Your request exceeded model token limit: 262144",
  ])("means a full window: %s", (message) => {
    expect(() => waitFor(400, { error: { message } })).toThrow(WindowFull);
  });

  test("about the output limit does not, and is quoted from a body of any shape", () => {
    const message = "`max_tokens` must be less than or equal to `8192`, which is less than the `context_window`";
    for (const body of [{ message }, { error: message }, [{ error: { message } }]]) {
      expect(() => waitFor(400, body)).toThrow(message);
      expect(() => waitFor(400, body)).not.toThrow(WindowFull);
    }
  });

  test("may name the wait in its body", () => {
    expect(waitFor(429, { error: { details: [{ retryDelay: "37s" }] } })).toBe(37_000);
  });
});

describe("the built-in providers", () => {
  const configFor = (model, env) => modelConfig(inMemory({ files: {}, env }).session.host, { model });

  test.each([
    ["openai", {}, "openai-responses", "https://api.openai.com/v1"],
    ["openai", { OPENAI_BASE_URL: "http://127.0.0.1:1/v1" }, "openai", "http://127.0.0.1:1/v1"],
    ["google", {}, "google", "https://generativelanguage.googleapis.com/v1beta"],
    ["groq", { GROQ_BASE_URL: "http://127.0.0.1:1/" }, "groq", "http://127.0.0.1:1/openai/v1"],
    ["cerebras", { CEREBRAS_BASE_URL: "http://127.0.0.1:1/v1" }, "cerebras", "http://127.0.0.1:1/v1"],
  ])("%s with %j speaks %s at %s", (name, env, api, url) => {
    expect(configFor(`${name}/x`, env).endpoints.get(name)).toMatchObject({ api, url });
  });

  test("withhold their key from tools only in a run that can use them", () => {
    const env = { GEMINI_API_KEY: KEY };
    expect(keyShield(env, configFor("google/x", env)).env).toEqual({});
    expect(keyShield(env, configFor("sonnet", env)).env).toEqual(env);
  });
});
