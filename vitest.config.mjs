import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import { testFilesFor } from "./test/support/portable.ts";

export default defineConfig({
  test: {
    include: testFilesFor(process.platform),
    setupFiles: ["test/support/setup.ts"],
    // Many tests wait on a child process, so there are more workers than cores.
    maxWorkers: availableParallelism() + 1,
    // Loading the source again for each file would take a tenth of the run. A file must undo what it changes globally.
    isolate: false,
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
