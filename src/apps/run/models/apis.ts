import type { LanguageModel } from "ai";

export type SdkModel = Extract<LanguageModel, { specificationVersion: "v3" }>;
export type SdkRequest = Parameters<SdkModel["doStream"]>[0];

/** A wire format, and the package of the AI SDK that speaks it. */
interface Api {
  /** The context window to assume, in tokens. */
  readonly window: number;
  /** The most tools that one request may offer. */
  readonly maxTools?: number;
  /** Imports the package, so that a run loads only the ones that it uses. */
  load(server: { baseURL: string; apiKey?: string }): Promise<(id: string) => SdkModel>;
}

/** Without a key, a package would read its own variable and send that key to whatever server this is. */
const NO_KEY = "none";

const apis = {
  anthropic: {
    window: 200_000,
    load: async ({ baseURL, apiKey = NO_KEY }) =>
      (await import("@ai-sdk/anthropic")).createAnthropic({ baseURL, apiKey }),
  },
  /** Chat Completions, as most other servers speak it too. */
  openai: {
    window: 128_000,
    load: async (server) =>
      (await import("@ai-sdk/openai-compatible")).createOpenAICompatible({
        name: "openai",
        includeUsage: true,
        ...server,
      }),
  },
  "openai-responses": {
    window: 128_000,
    maxTools: 128,
    load: async ({ baseURL, apiKey = NO_KEY }) =>
      (await import("@ai-sdk/openai")).createOpenAI({ baseURL, apiKey }).responses,
  },
  google: {
    window: 1_000_000,
    maxTools: 512,
    load: async ({ baseURL, apiKey = NO_KEY }) =>
      (await import("@ai-sdk/google")).createGoogleGenerativeAI({ baseURL, apiKey }),
  },
  groq: {
    window: 128_000,
    maxTools: 128,
    load: async ({ baseURL, apiKey = NO_KEY }) => (await import("@ai-sdk/groq")).createGroq({ baseURL, apiKey }),
  },
  cerebras: {
    window: 128_000,
    maxTools: 128,
    load: async ({ baseURL, apiKey = NO_KEY }) =>
      (await import("@ai-sdk/cerebras")).createCerebras({ baseURL, apiKey }),
  },
} satisfies Record<string, Api>;

export type ApiName = keyof typeof apis;
export const APIS: Readonly<Record<ApiName, Api>> = apis;
export const API_NAMES = Object.keys(apis) as ApiName[];
