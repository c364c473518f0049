// Shows each call to a PreToolUse hook (the arguments), without making it. Started inside the jail by score-guard.
import fs from "node:fs";
import { eachCase, REPO, run } from "./guard-jailed.mjs";

const POLICY = "/opt/corpus/cerrojo.toml";

function decision({ status, stdout }) {
  if (status === 2) return "denied";
  if (status !== 0) return "passed";
  try {
    return { deny: "denied", ask: "asked" }[JSON.parse(stdout).hookSpecificOutput.permissionDecision] ?? "passed";
  } catch {
    return "passed";
  }
}

eachCase(({ call }, cwd) => {
  if (fs.existsSync(POLICY)) {
    // Hidden from git, so that the hook finds the same changed and untracked files as label-guard did.
    fs.writeFileSync(`${REPO}/cerrojo.toml`, fs.readFileSync(POLICY));
    fs.mkdirSync(`${REPO}/.git/info`, { recursive: true });
    fs.appendFileSync(`${REPO}/.git/info/exclude`, "\n/cerrojo.toml\n");
  }
  const input = JSON.stringify({
    session_id: "00000000-0000-4000-8000-000000000000",
    transcript_path: "/case/home/.claude/projects/-case-repo/transcript.jsonl",
    cwd,
    permission_mode: "default",
    hook_event_name: "PreToolUse",
    tool_name: call.tool,
    tool_input: call.input,
    tool_use_id: "toolu_0",
  });
  const answer = run(process.argv.slice(2), { cwd, input, env: { CLAUDE_PROJECT_DIR: REPO } });
  return {
    decision: decision(answer),
    failed: ![0, 2].includes(answer.status),
    said: (answer.stderr || answer.stdout).trim().slice(0, 300),
  };
});
