import { defineCheck, sharedCause } from "../../../../../analysis/checks/check.ts";
import { RUN_SCRIPT, SCRIPT, withHook, withScript } from "../../../../../analysis/checks/examples.ts";
import { readText } from "../../../../../host/host.ts";
import { BEFORE_CALL_EVENTS } from "../../names.ts";
import { scriptRuns } from "./scripts.ts";

export const hookNotExecutable = defineCheck({
  code: "hook-not-executable",
  severity: "error",
  what: "A hook starts a script directly, and the script is not executable.",
  why: "On Linux and macOS the shell refuses to start it. That failure is not a block, so a guard lets everything through.",
  fix: "Run `chmod +x` on it and commit the mode; on Windows, `git update-index --chmod=+x`. `--fix` sets the bit.",
  *find(project) {
    for (const { handler, path, interpreter } of scriptRuns(project)) {
      const info = path && !interpreter ? project.host.stat(path) : undefined;
      if (!path || info?.kind !== "file" || info.executable) continue;
      if (/\bchmod /.test(handler.command) || /\.(cmd|bat|exe|ps1)$/.test(path)) continue;
      const name = project.show(path);
      const isOpen = BEFORE_CALL_EVENTS.includes(handler.event) && !handler.blocksOnFailure;
      yield {
        at: handler.at,
        message: `${name} is not executable, so this ${handler.event} hook never starts${isOpen ? " and every call goes ahead" : ""}.`,
        fix: `run \`chmod +x ${name}\`, and commit the mode.`,
        ...sharedCause("not executable"),
        repairs: readText(project.host, path)?.startsWith("#!") ? [{ file: path, executable: true }] : undefined,
      };
    }
  },
  fires: { "started directly": withHook(RUN_SCRIPT, { files: { [SCRIPT]: "#!/bin/sh\nexit 2\n" } }) },
  quiet: {
    executable: withScript("exit 2"),
    "through an interpreter": withHook(`sh ${RUN_SCRIPT}`, { files: { [SCRIPT]: "exit 2\n" } }),
  },
});
