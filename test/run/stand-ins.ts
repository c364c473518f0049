// Servers that refuse what the real providers are documented or reported to refuse.
import { modelServer } from "../../tools/lib/model-server.mjs";

export const refusal = (message, more = {}) => ({
  status: 400,
  error: { type: "invalid_request_error", code: "invalid_request", message, ...more },
});
const googleRefusal = (message) => ({ status: 400, error: { code: 400, status: "INVALID_ARGUMENT", message } });
const UNSIGNED = "Function call is missing a thought_signature in functionCall parts.";

export const toolNames = ({ tools = [] }) =>
  (tools[0]?.functionDeclarations ?? tools).map((tool) => (tool.function ?? tool).name);

function badTools({ body, text }, most, tooMany) {
  if (toolNames(body).length > most) return refusal(tooMany);
  // The names of earlier calls are checked too.
  return /"name":"([^"]{65}|[\w-]*[^\w"-])/.test(text) && refusal("A name must match ^[a-zA-Z0-9_-]{1,64}$.");
}

const hasReasoningContent = ({ messages }) => messages.some((message) => "reasoning_content" in message);
const partsWith = (content, key) => content?.parts.filter((part) => part[key]) ?? [];

const RULES = {
  anthropic: (request) => badTools(request, Infinity),
  openai(request) {
    const { api, body } = request;
    const bad = badTools(request, 128, "Invalid 'tools': array too long. Expected an array with maximum length 128.");
    if (bad) return bad;
    if (api === "openai")
      return (
        body.tools &&
        refusal("Function tools with reasoning_effort are not supported. Please use /v1/responses instead.")
      );
    const lost = body.input.find(
      ({ type, encrypted_content }) => type === "item_reference" || (type === "reasoning" && !encrypted_content),
    );
    return lost && { ...refusal(`Item with id '${lost.id}' not found.`), status: 404 };
  },
  google(request) {
    const { contents } = request.body;
    for (const [at, content] of contents.entries()) {
      const calls = partsWith(content, "functionCall");
      if (calls.length > 0 && !calls[0].thoughtSignature) return googleRefusal(UNSIGNED);
      if (calls.length !== partsWith(contents[at + 1], "functionResponse").length)
        return googleRefusal("The number of function response parts must equal the number of function call parts.");
    }
    return badTools(request, 512, "At most 512 function declarations can be specified.");
  },
  "google over Chat Completions": ({ body }) =>
    body.messages.some(({ tool_calls }) => tool_calls && !tool_calls[0].extra_content?.google.thought_signature) && {
      status: 400,
      body: [{ error: googleRefusal(UNSIGNED).error }],
    },
  groq: (request) =>
    hasReasoningContent(request.body)
      ? refusal("'messages.2' : property 'reasoning_content' is unsupported")
      : badTools(request, 128, "'tools' : maximum number of items is 128"),
  cerebras: (request) =>
    hasReasoningContent(request.body)
      ? {
          status: 400,
          body: { ...refusal("property 'messages.2.assistant.reasoning_content' is unsupported").error, param: "" },
        }
      : badTools(request, 128, "Too many tools."),
  lenient: () => false,
};

/** Plays `turns`, each of which may be a function of the request. `sent` has the requests that broke no rule. */
export async function standIn(provider, turns) {
  const [sent, refused] = [[], []];
  const thinkField = provider === "groq" || provider === "cerebras" ? "reasoning" : undefined;
  const server = await modelServer((request) => {
    const fault = RULES[provider](request);
    (fault ? refused : sent).push(request);
    if (fault) return fault;
    const turn = turns[sent.length - 1] ?? { say: "Done." };
    const signature = provider.startsWith("google") ? `signature-${sent.length}` : undefined;
    return { thinkField, signature, ...(typeof turn === "function" ? turn(request) : turn) };
  });
  return { ...server, sent, refused };
}
