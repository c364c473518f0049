// The names that each client publishes in its types, schemas or manual. No client's code is read.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { layOut } from "./cases.mjs";
import { declarationsIn, listedIn, propertiesOf } from "./declarations.mjs";
import { jail } from "./jail.mjs";

const inClients = (...parts) => path.join(process.env.CLIENTS, ...parts);

/** Unpacks the newest type declarations of a package, without the programs that it depends on. */
function typesOf(name) {
  const folder = inClients("types", name);
  fs.rmSync(folder, { recursive: true, force: true });
  fs.mkdirSync(folder, { recursive: true });
  const archive = execFileSync("npm", ["pack", "--silent", name], { cwd: folder, encoding: "utf8" }).trim();
  execFileSync("tar", ["xzf", archive, "--strip-components=1", "--wildcards", "*.d.ts"], { cwd: folder });
  return folder;
}

const KEYS_THAT_WE_CHECK = /^([^.]+|(permissions|sandbox|sandbox\.(network|filesystem|credentials))\.[^.]+)$/;
/** `BashInput` describes the tool Bash, but these types are not named as their tools are. */
const TOOL_OF_TYPE = {
  ...{ FileEdit: "Edit", FileRead: "Read", FileWrite: "Write", Mcp: [], ToolOutputSchemas: [] },
  ...Object.fromEntries(
    ["ListMcpResources", "ReadMcpResource", "ReadMcpResourceDir"].map((name) => [name, `${name}Tool`]),
  ),
};

function claude() {
  const folder = typesOf("@anthropic-ai/claude-agent-sdk");
  const [sdk, tools] = ["sdk.d.ts", "sdk-tools.d.ts"].map((name) => declarationsIn(path.join(folder, name)));
  return {
    events: listedIn(sdk("HOOK_EVENTS")),
    modes: listedIn(sdk("PermissionMode")),
    settings: propertiesOf(sdk("Settings")).filter((key) => KEYS_THAT_WE_CHECK.test(key)),
    tools: listedIn(tools("ToolInputSchemas"))
      .map((type) => type.replace(/Input$/, ""))
      .flatMap((name) => TOOL_OF_TYPE[name] ?? name),
  };
}

async function codex() {
  const { dir, remove } = layOut({});
  try {
    await jail(dir, ["codex", "app-server", "generate-json-schema", "--out", "/case"]);
    const { definitions } = JSON.parse(
      fs.readFileSync(path.join(dir, "codex_app_server_protocol.v2.schemas.json"), "utf8"),
    );
    return {
      // A hook file starts each name with a capital.
      events: definitions.HookEventName.enum.map((name) => name[0].toUpperCase() + name.slice(1)),
      modes: definitions.SandboxMode.enum,
      settings: Object.keys(definitions.Config.properties),
    };
  } finally {
    remove();
  }
}

function gemini() {
  const namesIn = (page, pattern) => {
    const text = fs.readFileSync(inClients("node_modules/@google/gemini-cli/bundle/docs", page), "utf8");
    return Array.from(text.matchAll(pattern), (match) => match[1]);
  };
  return {
    events: namesIn("hooks/reference.md", /^### `(\w+)`/gm),
    settings: namesIn("reference/configuration.md", /^- \*\*`([a-z][\w.]*)`\*\* \(/gm),
    tools: namesIn("reference/tools.md", /^\| \[?`([a-z_]+)`/gm),
  };
}

function copilot() {
  const declared = declarationsIn(path.join(typesOf("@github/copilot-sdk"), "dist/generated/rpc.d.ts"));
  return { events: listedIn(declared("HookType")) };
}

/** For each agent: its names, by kind. */
export const PUBLISHED = { claude, codex, gemini, copilot };
