import { describe, expect, onTestFinished, test } from "vitest";
import { agentNamed } from "../../../src/knowledge/agents/all.ts";
import { inMemory, onDisk, recordings } from "../../support/recordings.ts";

const marks = (text, kind) => Array.from(text.matchAll(new RegExp(`${kind}:([^;]+);`, "g")), (match) => match[1]);

/** The recorder had answered Codex's question of trust, which decides for nested projects too. */
function withTrust(recorded) {
  if (recorded.agent !== "codex" || recorded.trusted === false) return recorded;
  const [name, { files }] = ["home/.codex/config.toml", recorded];
  return {
    ...recorded,
    files: { ...files, [name]: `${files[name] ?? ""}\n[projects."/case/repo"]\ntrust_level = "trusted"\n` },
  };
}

for (const name of ["codex", "gemini", "copilot"]) {
  describe(`${name} loads what the real client did`, () => {
    for (const recorded of [...recordings(`${name}-context.jsonl`), ...recordings(`${name}-context-more.jsonl`)]) {
      test(recorded.id, () => {
        // Only a disk holds bytes that are not UTF-8.
        const lay = JSON.stringify(recorded.files).includes('"base64"')
          ? (c) => onDisk(c)
          : (c) => inMemory(withTrust(c));
        const { session, case: c, remove } = lay(recorded);
        onTestFinished(() => remove?.());
        const context = agentNamed(name).context(session, { touch: c.touch?.map((file) => `/case/${file}`) });
        const [start, onDemand] = [context.start, context.onDemand].map((files) =>
          files.map(({ text }) => text).join("\n"),
        );
        const cut = context.start.filter((file) => file.cut).flatMap(({ text }) => marks(text, "mark"));
        expect({ start: marks(start, "mark"), onDemand: marks(onDemand, "mark"), cut }).toEqual({
          cut: [],
          ...c.expect,
        });
      });
    }
  });
}
