// Whether the real Codex, Gemini or Copilot client allows, asks about or denies the calls of decision cases.
import { driveOther } from "./others.mjs";

const hasHooks = (c) => /"BeforeTool/.test(JSON.stringify(c.files).replaceAll("\\", ""));

const SCRIPTS = {
  codex: (c) => ({
    trustHooks: true,
    sandbox: { "read-only": "read-only", yolo: "danger-full-access" }[c.mode] ?? "workspace-write",
    answer: c.mode === "exec" || c.mode === "yolo" ? undefined : "deny",
  }),
  // Only an editor's session can ask, and only `-p` runs hooks.
  gemini: (c) => ({ args: ["--approval-mode", c.mode ?? "default"], answer: hasHooks(c) ? undefined : "deny" }),
  // An editor's session asks about every command, so `-p` stands in for the terminal: it says when it would ask.
  copilot: (c) => ({ args: c.mode === "allow-all" ? ["--allow-all"] : [] }),
  opencode: (c) => ({ args: { auto: ["--auto"], plan: ["--agent", "plan"] }[c.mode] }),
};

/** The cases differ only in their call, and share one session. */
export async function observe(cases) {
  const [setup] = cases;
  const seen = await driveOther(setup, { ...SCRIPTS[setup.agent](setup), calls: cases.map(({ call }) => call) });
  return cases.map((_, index) =>
    index < seen.results.length
      ? { decision: seen.decisions[index] }
      : new Error(`the call has no result: ${seen.stderr}`),
  );
}
