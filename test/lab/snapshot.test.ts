import { expect, test } from "vitest";
import { captureSnapshot } from "../../src/apps/lab/capture/capture.ts";
import { openSnapshot } from "../../src/apps/lab/snapshot/world.ts";
import { effectsOf } from "../../src/effects/effects-of.ts";
import { scratch } from "../support/scratch.ts";

test("the snapshot answers what the engine asks git about a commit's text", async () => {
  const repo = scratch({ "a.js": "1\n", "b.js": "1\n" });
  repo.write({ "a.js": "2\n", "b.js": "2\n" });
  repo.git("add", "a.js");
  const real = repo.host();
  const { host } = openSnapshot((await captureSnapshot(real, real.repository(repo.root), repo.root)).snapshot);
  const repository = host.repository(repo.root);
  const answers = [];
  const git = (args, input) => {
    if (args[0] === "diff") answers.push(repository.git(args, input));
    return repository.git(args, input);
  };
  const actions = [{ kind: "shell", command: "git commit -am x" }];
  const effects = effectsOf({ ...host, repository: () => ({ ...repository, git }) }, repo.root, actions);
  effects.find(({ kind }) => kind === "commit").added();
  expect(answers).toEqual([expect.stringContaining("a.js"), expect.stringContaining("b.js")]);
});
