import fc from "fast-check";
import { afterAll, vi } from "vitest";
import { removeScratchFolders } from "./scratch.ts";

fc.configureGlobal({ seed: 20261226 });
afterAll(() => {
  vi.unstubAllEnvs();
  removeScratchFolders();
});
