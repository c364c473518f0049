import { nearestName } from "../../../syntax/formats/nearest.ts";
import type { ConfigFile, Misreading } from "../shared/config-file.ts";
import { type HookDialect, handlersOf } from "../shared/handlers.ts";
import { textsOf } from "../shared/payload.ts";
import { serversWithNoStart } from "../shared/server-tables.ts";
import { words } from "../shared/words.ts";
import { IN_CLAUDE_CODE } from "./protocol.ts";

/** A timeout below this is too short as milliseconds, so its author meant seconds. */
const MAX_MEANT_AS_SECONDS = 60;
export const IN_GEMINI = new Map([...IN_CLAUDE_CODE].map(([own, claudes]) => [claudes, own]));

export const HOOKS: HookDialect = {
  events: words(`SessionStart SessionEnd BeforeAgent AfterAgent BeforeModel AfterModel BeforeToolSelection BeforeTool
    AfterTool PreCompress Notification`),
  types: ["command"],
  needsType: true,
  commandKeys: ["command"],
  systemKeys: { unix: ["command"], windows: ["command"] },
  layout: "grouped",
  ifBadHandler: "skips this hook",
  ifNoList: "skips these hooks",
};

function inHooks(file: ConfigFile): Misreading[] {
  return HOOKS.events.flatMap((event) =>
    handlersOf(file, event).flatMap(({ matcher = "", fields: { timeout }, path: [, group = 0, index = 0] }) => {
      const names = matcher.split("|");
      const own = names.flatMap((name) => IN_GEMINI.get(name) ?? nearestName(name, IN_CLAUDE_CODE.keys()) ?? []);
      // A matcher is a regular expression, so a part of a tool's name is enough.
      const isDead = (name: string): boolean =>
        /^[A-Z]\w*$/.test(name) ||
        (/^\w+$/.test(name) && own.length === names.length && !own.some((tool) => tool.includes(name)));
      if (own.length > 0 && names.every(isDead)) {
        const message = `The matcher \`${matcher}\` names none of Gemini CLI's tools, so it never runs this hook.`;
        return index === 0
          ? { path: ["hooks", event, group, "matcher"], cause: "matcher", message, fix: `write \`${own.join("|")}\`.` }
          : [];
      }
      if (typeof timeout !== "number" || timeout <= 0 || timeout > MAX_MEANT_AS_SECONDS) return [];
      return {
        path: ["hooks", event, group, "hooks", index, "timeout"],
        cause: "timeout",
        message: `Gemini CLI counts \`timeout\` in milliseconds, so it ends this hook after ${timeout} ms and goes on.`,
        fix: `write ${timeout * 1000}.`,
      };
    }),
  );
}

const inExclusions = ({ value }: ConfigFile): Misreading[] =>
  textsOf(Object(value.tools).exclude).flatMap((entry, index) =>
    /^\w+\(.*\)$/.test(entry)
      ? {
          path: ["tools", "exclude", index],
          cause: "exclude",
          message: `\`${entry}\` in tools.exclude stops nothing: Gemini CLI takes only whole tools there.`,
          fix: "write it as a `commandPrefix` rule in a policy file, and name that file's folder in `policyPaths`.",
        }
      : [],
  );

export const misreadings = (file: ConfigFile): Misreading[] => [
  ...inHooks(file),
  ...inExclusions(file),
  ...serversWithNoStart("mcpServers", "Gemini CLI skips a server", file),
];
