import { APICallError } from "ai";
import { describe, expect, test } from "vitest";
import { configuredModels } from "../../src/apps/run/models/choice.ts";
import { modelConfig } from "../../src/apps/run/models/config.ts";
import { retryAfter } from "../../src/apps/run/models/failure.ts";
import { providerModel } from "../../src/apps/run/models/provider.ts";
import { modelServer } from "../../tools/lib/model-server.mjs";
import { inMemory } from "../support/recordings.ts";
import { call, calls, inert, KEY, play, read } from "./support.ts";

const sessionWith = (files = {}, env = {}) => inMemory({ files, env }).session;
const fault = (status, type, message = "It went wrong", more = {}) => ({
  ...{ status, headers: { "retry-after-ms": "1" } },
  error: { type, message, ...more },
});

describe.concurrent.each(["anthropic", "openai"])("over the %s wire format", (api) => {
  async function talk(turns, { silenceSeconds = 60, ...options } = {}) {
    const sent = [];
    const { url, close } = await modelServer((request) => {
      sent.push(request);
      return turns[sent.length - 1] ?? { say: "Done." };
    });
    const endpoint = { name: api, api, url, keyVariable: "THE_KEY", window: 200_000, silenceSeconds };
    const model = providerModel(endpoint, "claude-sonnet-5-5", KEY);
    const session = sessionWith({ "repo/CLAUDE.md": "Use pnpm." }, { OPENAI_API_KEY: KEY });
    const played = await play(session, {}, { models: () => model, tools: [inert("Read")], ...options }).finally(close);
    return { ...played, sent, retries: played.events.filter(({ type }) => type === "retry") };
  }

  test("text streams, a call and its result go round, and the server's counts are kept", async () => {
    const { end, events, sent } = await talk([{ think: "Let me look", ...calls(read("a.txt")) }, { say: "¡Listo!" }]);
    expect(events.filter(({ type }) => type === "text").map(({ text }) => text)).toEqual(["¡Li", "sto!"]);
    expect(end).toMatchObject({ ending: "done", answer: "¡Listo!" });
    expect(end.usage).toMatchObject([{ turns: 2, inputTokens: 200, outputTokens: 20 }]);
    const { headers, body, text } = sent[1];
    expect([sent[1].api, body.stream, body.model]).toEqual([api, true, "claude-sonnet-5-5"]);
    expect(headers["x-api-key"] ?? headers.authorization).toContain(KEY);
    expect(text).toContain("Use pnpm.");
    if (api === "anthropic") {
      expect(body.tools).toMatchObject([{ name: "Read", input_schema: { required: ["file_path"] } }]);
      expect(body.messages.slice(1).map(({ content }) => content)).toMatchObject([
        [
          { thinking: "Let me look", signature: "signed" },
          { id: "call_1", input: { file_path: "a.txt" } },
        ],
        [{ type: "tool_result", tool_use_id: "call_1", content: "ran", cache_control: { type: "ephemeral" } }],
      ]);
    } else {
      expect(body.tools).toMatchObject([{ function: { name: "Read", parameters: { required: ["file_path"] } } }]);
      expect(body.messages.slice(2)).toMatchObject([
        { reasoning_content: "Let me look", tool_calls: [{ id: "call_1" }] },
        { role: "tool", tool_call_id: "call_1", content: "ran" },
      ]);
    }
  });

  test("408, 429 and 5xx are tried again", async () => {
    const { end, retries } = await talk([408, 429, 500, 503, 529].map((status) => fault(status, "api_error")));
    expect(retries.map(({ cause }) => /answered (\d+)/.exec(cause)[1])).toEqual(["408", "429", "500", "503", "529"]);
    expect(end.ending).toBe("done");
  });

  test("six failures in a row end the run", async () => {
    const { end, sent } = await talk(Array(9).fill(fault(529, "overloaded_error", "Overloaded")));
    expect(end.why).toMatch(/^127\.0\.0\.1:\d+ answered 529: Overloaded\. It was tried 6 times\.$/);
    expect([end.ending, sent.length]).toEqual(["error", 6]);
  });

  test.each([
    [
      "a wrong key",
      fault(401, "authentication_error", `${KEY} is wrong`),
      "[key removed] is wrong. Check the key in THE_KEY.",
    ],
    ["a wrong model", fault(404, "not_found_error"), "Check the model's name"],
    ["a bad request", fault(400, "invalid_request_error"), "answered 400: It went wrong."],
    ["no quota", fault(429, "insufficient_quota"), "answered 429"],
    [
      "a spending cap",
      fault(429, "rate_limit_error", "Capped", { details: { error_code: "enforced_spend_limit_reached" } }),
      "Capped",
    ],
    ["a long wait", { ...fault(429, "rate_limit_error"), headers: { "retry-after": "3600" } }, "a wait of 3600 s"],
  ])("%s ends the run at once", async (_name, turn, why) => {
    const { end, sent } = await talk([turn]);
    expect([end.ending, sent.length]).toEqual(["error", 1]);
    expect(end.why).toContain(why);
  });

  test.each(["reset", "end", { type: "overloaded_error", message: "Overloaded" }])(
    "a stream cut by %j runs none of its calls, and is asked for again",
    async (breaks) => {
      const { end, results, retries, sent } = await talk([{ say: "Half a thought", ...calls(read("a.txt")), breaks }]);
      expect([end.answer, results, retries.length]).toEqual(["Done.", [], 1]);
      expect(sent[1].text).toBe(sent[0].text);
    },
  );

  test("a server that falls silent is hung up on", async () => {
    const stop = new AbortController();
    const causes = [];
    const emit = ({ type, cause }) => type === "retry" && causes.push(cause) && stop.abort();
    const { end } = await talk([{ say: "Hm", breaks: "silence" }], { silenceSeconds: 0.2, signal: stop.signal, emit });
    expect(causes).toEqual([expect.stringContaining("it sent nothing for 0.2 s")]);
    expect(end.ending).toBe("interrupted");
  });

  test("malformed arguments and unknown tools go back to the model", async () => {
    const made = [call("Read", '{"file_path": "a'), call("Read", { file_path: 7 }), call("Fetch", {})];
    const { end, sent } = await talk([calls(...made)]);
    expect(end.ending).toBe("done");
    for (const text of ["not a whole JSON object", "`file_path` must be string", "There is no tool Fetch."])
      expect(sent[1].text).toContain(text);
  });

  test("a reply cut at its length limit is continued", async () => {
    const { end } = await talk([{ say: "One, ", cutShort: true }, { say: "two." }]);
    expect(end.answer).toBe("One, two.");
  });

  test("a request that does not fit is compacted and sent again", async () => {
    const message = api === "anthropic" ? "prompt is too long: 9 > 8" : "This model's maximum context length is 8";
    const { end, sent } = await talk([
      calls(read("a")),
      fault(400, "invalid_request_error", message),
      { say: "In short" },
    ]);
    expect(end.ending).toBe("done");
    expect(sent[3].text).toContain("In short");
    expect(sent[3].text).not.toContain("call_1");
  });

  test.each([
    [{ maxTurns: 3 }, "max-turns"],
    [{ maxTokens: 300 }, "max-tokens"],
  ])("%j ends the run", async (limits, ending) => {
    const { end, sent } = await talk(Array(9).fill(calls(read("a"))), { limits });
    expect([end.ending, sent.length]).toEqual([ending, 3]);
  });
});

test("the wait doubles at each try, unless the server names one", () => {
  const waitAt = (attempt, responseHeaders) => {
    const error = new APICallError({ message: "Busy", statusCode: 503, responseHeaders });
    return retryAfter(error, attempt, { url: "http://127.0.0.1" }).waitMs;
  };
  for (const [attempt, least] of [500, 1000, 2000, 4000, 8000].entries()) {
    expect(waitAt(attempt)).toBeGreaterThanOrEqual(least);
    expect(waitAt(attempt)).toBeLessThanOrEqual(least * 1.25);
  }
  expect(waitAt(0, { "retry-after": "7" })).toBe(7000);
});

describe("choosing a model", () => {
  const FILE = "home/.cerrojo/models.toml";
  const LOCAL =
    'version = 1\nmodel = "sonnet"\n[aliases]\nsonnet = "local/big"\nhaiku = "local/small"\n[providers.local]\nurl = "http://127.0.0.1:1/v1"\n';
  function chosen(flags, env, files, wanted = "haiku") {
    const { host } = sessionWith(files, env);
    const models = configuredModels(modelConfig(host, flags), host.env);
    const main = models();
    return [main.name, models("helper", wanted, main).name];
  }

  test.each([
    ["by default", {}, { ANTHROPIC_API_KEY: KEY }, {}, ["anthropic/claude-sonnet-5-5", "anthropic/claude-haiku-5-5"]],
    [
      "an unmapped alias stays with the parent",
      { model: "openai/big" },
      { OPENAI_API_KEY: KEY },
      {},
      ["openai/big", "openai/big"],
    ],
    ["from the user's file", {}, {}, { [FILE]: LOCAL }, ["local/big", "local/small"]],
    [
      "a provider may be named custom",
      {},
      {},
      { [FILE]: LOCAL.replaceAll("local", "custom") },
      ["custom/big", "custom/small"],
    ],
    [
      "with a BOM and CRLF",
      {},
      {},
      { [FILE]: `\uFEFF${LOCAL.replaceAll("\n", "\r\n")}` },
      ["local/big", "local/small"],
    ],
    [
      "a variable beats the file",
      {},
      { CERROJO_MODEL_HAIKU: "local/tiny" },
      { [FILE]: LOCAL },
      ["local/big", "local/tiny"],
    ],
    [
      "a flag beats both",
      { alias: ["haiku=local/x"] },
      { CERROJO_MODEL_HAIKU: "local/y" },
      { [FILE]: LOCAL },
      ["local/big", "local/x"],
    ],
    [
      "--base-url",
      { baseUrl: "http://127.0.0.1:1/v1", model: "openai/oss" },
      {},
      {},
      ["custom/openai/oss", "custom/openai/oss"],
    ],
  ])("%s", (_name, flags, env, files, names) => {
    expect(chosen(flags, env, files)).toEqual(names);
  });

  test("the `model` of --agent does not leave the user's provider", () => {
    const { host } = sessionWith({ [FILE]: LOCAL.replace('model = "sonnet"', "") }, { ANTHROPIC_API_KEY: KEY });
    expect(configuredModels(modelConfig(host, {}), host.env)(undefined, "opus").name).toBe("local/big");
  });

  test("a repository cannot send its work to another provider", () => {
    expect(chosen({}, { OPENAI_API_KEY: KEY }, { [FILE]: LOCAL }, "openai/big")).toEqual(["local/big", "local/big"]);
  });

  test.each([
    [{}, {}, "ANTHROPIC_API_KEY is not set"],
    [{ model: "openai/big" }, {}, "OPENAI_API_KEY is not set"],
    [{}, { [FILE]: `${LOCAL}key-env = "LOCAL_KEY"` }, "LOCAL_KEY is not set"],
    [{}, { [FILE]: `${LOCAL}key = "x"` }, "models.toml:8: there is no key `providers.local.key`"],
    [{}, { [FILE]: "version = 1\nmodel = " }, "models.toml:2: cannot be parsed"],
    [{ model: "llama" }, {}, "Write PROVIDER/MODEL"],
    [{ baseUrl: "localhost:1", model: "x" }, {}, "must start with http://"],
  ])("%j %j says what is wrong", (flags, files, message) => {
    expect(() => chosen(flags, {}, files)).toThrow(message);
  });
});
