// Which of a hook's commands `explain` takes a client to run, on each system.
import { expect, test } from "vitest";
import { decideCall } from "../../src/analysis/decide/decide-call.ts";
import { hookCommand } from "../../src/analysis/install/locks/launcher.ts";
import { agentNamed } from "../../src/knowledge/agents/all.ts";
import { startsGuard } from "../../src/knowledge/policy/registration.ts";
import { inMemory } from "../support/recordings.ts";

const FILES = {
  codex: (fields) => [".codex/hooks.json", { PreToolUse: [{ hooks: [{ type: "command", ...fields }] }] }],
  copilot: (fields) => [".github/hooks/a.json", { preToolUse: [fields] }],
};

function decided(name, fields, shell) {
  const [file, hooks] = FILES[name](fields);
  const { session } = inMemory({
    files: {
      [`repo/${file}`]: JSON.stringify({ hooks }),
      "home/.codex/config.toml": '[projects."$ROOT/repo"]\ntrust_level = "trusted"\n',
    },
  });
  const agent = agentNamed(name);
  const onSystem = { ...session, host: { ...session.host, shell }, hooksTrusted: true };
  const call = agent.callFor({ kind: "shell", command: "ls" }, onSystem);
  return { own: agent.decide(onSystem, call), whole: decideCall(agent, onSystem, call) };
}

test.each([
  ["codex", { command: "a", commandWindows: "b" }, "bash a", "powershell b"],
  ["codex", { command: "a" }, "bash a", "powershell a"],
  ["copilot", { bash: "a", powershell: "b", command: "c" }, "bash a", "powershell b"],
  ["copilot", { bash: "a", command: "c" }, "bash a", "powershell c"],
  ["copilot", { bash: "a" }, "bash a", "none"],
  ["copilot", { powershell: "b" }, "none", "powershell b"],
])("%s with %j starts `%s` on Unix and `%s` on Windows", (name, fields, ...expected) => {
  const started = (shell) => {
    const [hook] = decided(name, fields, shell).whole.hooks;
    return hook ? `${hook.launch.argv[0]} ${hook.launch.argv.at(-1)}` : "none";
  };
  expect([started(undefined), started("powershell")]).toEqual(expected);
});

test("on Windows the guard counts only while its own command there starts it", () => {
  const { unix, windows } = hookCommand({ unix: ".", powerShell: "." }, "tool", "copilot");
  const isGuarded = (powershell) =>
    decided("copilot", { bash: unix, powershell }, "powershell").own.hooks.some(({ command }) => startsGuard(command));
  expect([windows, "exit 0", undefined].map(isGuarded)).toEqual([true, false, false]);
});
