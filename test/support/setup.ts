import fc from "fast-check";
import { afterAll, vi } from "vitest";
import { removeScratchFolders } from "./scratch.ts";
import { useSpawner } from "./spawning.ts";

useSpawner();
fc.configureGlobal({ seed: 20261226 });
afterAll(() => {
  vi.unstubAllEnvs();
  removeScratchFolders();
});
