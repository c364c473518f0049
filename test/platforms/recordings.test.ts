// What the real clients did on Linux, asked again of a host with Windows paths and of one that ignores letter case.
import { describe, expect, test } from "vitest";
import { agentNamed } from "../../src/knowledge/agents/all.ts";
import { inMemory, recordings } from "../support/recordings.ts";
import { systems } from "../support/systems.ts";

const CONTEXT = ["claude", "codex", "gemini", "copilot"].flatMap((name) => [`${name}-context`, `${name}-context-more`]);
const DECISIONS = [
  ...["permissions", "shell", "decisions", "witness-decisions"].map((name) => `claude-${name}`),
  ...["codex", "gemini", "copilot"].map((name) => `${name}-decisions`),
];

/** Cases about letter case itself: there these systems do find the file. */
const ABOUT_LETTER_CASE = [];

function answer(file, recorded, system) {
  const agent = agentNamed(file.split("-")[0]);
  // In a permission rule, `//c/` is the top of drive C:.
  const text = JSON.stringify(recorded).replaceAll("(/$ROOT", system === systems.windows ? "(//c$ROOT" : "$&");
  const { session: onLinux, case: c } = inMemory(JSON.parse(text));
  const { inner } = system;
  const session = {
    ...onLinux,
    host: system.host(onLinux.host),
    cwd: inner(onLinux.cwd),
    managedDir: inner(onLinux.managedDir),
  };
  // The clients compare the paths of a call as text, so only Windows's slashes and drive are put in.
  const call = c.call && JSON.parse(JSON.stringify(system.call(c.call)).replace(/Case(\W+)REPO/g, "case$1repo"));
  if (call) return agent.decide(session, call).decision;
  const { start, onDemand } = agent.context(session, { touch: c.touch?.map((name) => inner(`/case/${name}`)) });
  return JSON.stringify([start, onDemand].map((files) => files.flatMap(({ text }) => text.match(/mark:[^;]+/g) ?? [])));
}

describe.each(["windows", "macos"])("on %s", (name) => {
  test.each([...CONTEXT, ...DECISIONS])("%s gives the same answers", (file) => {
    const differing = recordings(`${file}.jsonl`).flatMap((recorded) => {
      const [here, there] = [systems.linux, systems[name]].map((system) => answer(file, recorded, system));
      return (here !== there) === ABOUT_LETTER_CASE.includes(recorded.id)
        ? []
        : `${recorded.id}: ${there}, not ${here} ${JSON.stringify(recorded.call?.input)} ${recorded.about}`;
    });
    expect(differing).toEqual([]);
  });
});
