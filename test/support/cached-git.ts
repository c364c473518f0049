import childProcess from "node:child_process";

/** Runs `work` with each git command started only once. The repositories must not change meanwhile. */
export async function withCachedGit(work) {
  const [{ spawnSync }, answers] = [childProcess, new Map()];
  childProcess.spawnSync = (program, args, options) => {
    if (program !== "git") return spawnSync(program, args, options);
    const key = JSON.stringify([args, options.input, options.env]);
    if (!answers.has(key)) answers.set(key, spawnSync(program, args, options));
    return answers.get(key);
  };
  try {
    return await work();
  } finally {
    childProcess.spawnSync = spawnSync;
  }
}
