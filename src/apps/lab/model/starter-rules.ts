import type { RuleDraft } from "../../../knowledge/policy/draft.ts";

type Starter = RuleDraft & { readonly title: string };

/** A rule of each kind that the stock rules do not show, to add to the draft and then edit. */
export const STARTER_RULES: readonly Starter[] = [
  {
    title: "A command",
    ...{ id: "no-yarn", say: "Never run yarn." },
    deny: [{ effect: "run", commands: ["yarn"] }],
  },
  {
    title: "A command's target",
    ...{ id: "no-changing-production", say: "Never change production." },
    deny: [{ effect: "operate", does: ["change", "destroy"], targets: ["*prod*"] }],
  },
  {
    title: "Files to leave alone",
    ...{ id: "no-editing-generated-code", say: "Never edit files in generated/." },
    deny: [{ effect: "write", paths: ["generated/**"] }],
  },
  {
    title: "Text in an edit",
    ...{ id: "no-debugger", say: "Never add a debugger statement." },
    deny: [{ effect: "add", text: ["debugger"], paths: ["*.js", "*.ts"], comments: false }],
  },
  {
    title: "An import",
    ...{ id: "no-axios", say: "Never import axios." },
    deny: [{ effect: "import", paths: ["*.js", "*.ts"], modules: ["axios"] }],
  },
  {
    title: "A new dependency",
    ...{ id: "ask-before-adding-dependencies", say: "Ask before adding a dependency." },
    ask: [{ effect: "dependency" }],
  },
  {
    title: "A commit's message",
    ...{ id: "no-wip-commits", say: "Never commit with WIP as the message." },
    deny: [{ effect: "commit", message: "^WIP" }],
  },
  {
    title: "Files that change together",
    ...{ id: "translate-together", say: "Change locales/es.json together with locales/en.json." },
    require: [{ paths: ["locales/en.json"], with: ["locales/es.json"] }],
  },
  {
    title: "A host",
    ...{ id: "no-pastebin", say: "Never contact pastebin.com." },
    deny: [{ effect: "fetch", hosts: ["pastebin.com"] }],
  },
  {
    title: "An MCP tool",
    ...{ id: "no-posting-to-slack", say: "Never post to Slack." },
    deny: [{ effect: "tool", names: ["mcp__slack__post_message"] }],
  },
];
