import { defineConfig } from "vitest/config";
import { testFilesFor } from "./test/support/portable.ts";

export default defineConfig({
  test: {
    include: testFilesFor(process.platform),
    setupFiles: ["test/support/setup.ts"],
    // Most tests wait on a child process, so every core can have a worker.
    maxWorkers: "100%",
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
