import { defineCheck } from "../../../../../analysis/checks/check.ts";
import { withHook } from "../../../../../analysis/checks/examples.ts";
import { lastCalled } from "../../../../policy/local-state.ts";
import { guardRegistration } from "../../../guard-registration.ts";
import { settingsHooks } from "../../hooks/handlers.ts";

export const guardNeverCalled = defineCheck({
  code: "guard-never-called",
  severity: "warning",
  machine: true,
  what: "The project registers cerrojo's guard with Claude Code, and the client has never called it in this clone.",
  why: "Either nobody has used the agent here yet, or it runs without the hook, as it does when started in a subfolder.",
  fix: "Start the agent at the top of the project and let it run a command, then check again. `cerrojo test --live` tries it for you.",
  *find({ host, root, session }) {
    const guard = settingsHooks(session).handlers.find(
      ({ command, source, off }) =>
        !off && source.scope === "project" && guardRegistration(host, command, root)?.moment === "tool",
    );
    if (!guard || lastCalled(host, root, "claude") !== undefined) return;
    yield {
      at: guard.at,
      message: "Claude Code has never called the guard in this clone.",
      fix: "start it in this folder, not a subfolder, let it run a command, and check again.",
    };
  },
  fires: { "no record": withHook("cerrojo guard") },
  quiet: {
    called: withHook("cerrojo guard", { files: { ".git/cerrojo/last-call-claude.json": '{ "version": 1, "at": 1 }' } }),
    "another hook": withHook("true"),
  },
});
