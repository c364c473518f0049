// What the real clients did on Linux, asked again of a host with Windows paths and of one that ignores letter case.
import { expect, test } from "vitest";
import { agentNamed } from "../../src/knowledge/agents/all.ts";
import { inMemory, recordings } from "../support/recordings.ts";
import { systems } from "../support/systems.ts";

const CONTEXT = ["claude", "codex", "gemini", "copilot"].flatMap((name) => [`${name}-context`, `${name}-context-more`]);
const DECISIONS = [
  ...["permissions", "shell", "decisions", "witness-decisions"].map((name) => `claude-${name}`),
  ...["codex", "gemini", "copilot"].map((name) => `${name}-decisions`),
];

/** Cases about letter case itself: there these systems do find the file. */
const ABOUT_LETTER_CASE = [
  "name-case",
  "import-case",
  "codex-other-agents-files",
  "codex-mixed-12",
  "gemini-other-agents-files",
  "gemini-mixed-11",
  "copilot-case-both",
  "copilot-import-forms",
];

function answer(file, recorded, system) {
  const agent = agentNamed(file.split("-")[0]);
  // In a permission rule `//c/` is the top of drive C:, and a folder that is named after a path starts with its drive.
  const onLinux = JSON.stringify(recorded);
  const onWindows = onLinux.replaceAll("(/$ROOT", () => "(//c$ROOT").replace(/\/-case-(?=[^";]*":)/g, "/C--case-");
  const { session: laid, case: c } = inMemory(JSON.parse(system === systems.windows ? onWindows : onLinux));
  const { inner } = system;
  const session = {
    ...laid,
    host: system.host(laid.host),
    cwd: inner(laid.cwd),
    managedDir: inner(laid.managedDir),
  };
  // The clients compare the paths of a call as text, so only Windows's slashes and drive are put in.
  const call = c.call && JSON.parse(JSON.stringify(system.call(c.call)).replace(/Case(\W+)REPO/g, "case$1repo"));
  if (call) return agent.decide(session, call).decision;
  const { start, onDemand } = agent.context(session, { touch: c.touch?.map((name) => inner(`/case/${name}`)) });
  return JSON.stringify([start, onDemand].map((files) => files.flatMap(({ text }) => text.match(/mark:[^;]+/g) ?? [])));
}

test.each([...CONTEXT, ...DECISIONS])("%s gives the same answers on each system", (file) => {
  const differing = recordings(`${file}.jsonl`).flatMap((recorded) => {
    const [linux, windows, macos] = Object.values(systems).map((system) => answer(file, recorded, system));
    const isRight = windows === macos && (linux !== macos) === ABOUT_LETTER_CASE.includes(recorded.id);
    return isRight ? [] : { id: recorded.id, linux, windows, macos };
  });
  expect(differing).toEqual([]);
});
