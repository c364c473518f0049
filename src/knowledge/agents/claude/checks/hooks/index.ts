import type { Check } from "../../../../../analysis/checks/check.ts";
import { guardNeverCalled } from "./guard-never-called.ts";
import { hookAnswerIgnored } from "./hook-answer-ignored.ts";
import { hookCannotBlock } from "./hook-cannot-block.ts";
import { hookExit1 } from "./hook-exit-1.ts";
import { hookFailsOpen } from "./hook-fails-open.ts";
import { hookInputMisread } from "./hook-input-misread.ts";
import { hookKeyIgnored } from "./hook-key-ignored.ts";
import { hookMalformed } from "./hook-malformed.ts";
import { hookNeverFires } from "./hook-never-fires.ts";
import { hookNotExecutable } from "./hook-not-executable.ts";
import { hookPathUnquoted } from "./hook-path-unquoted.ts";
import { hookReasonOnStdout } from "./hook-reason-on-stdout.ts";
import { hookRelativePath } from "./hook-relative-path.ts";
import { hookScriptMissing } from "./hook-script-missing.ts";
import { hookShellFault } from "./hook-shell-fault.ts";
import { hookTimeoutInMs } from "./hook-timeout-in-ms.ts";
import { hookVariableUnset } from "./hook-variable-unset.ts";
import { hooksDisabled } from "./hooks-disabled.ts";
import { modOverridesLocks } from "./mod-overrides-locks.ts";

export const hooksChecks: readonly Check[] = [
  guardNeverCalled,
  hookAnswerIgnored,
  hookCannotBlock,
  hookExit1,
  hookFailsOpen,
  hookInputMisread,
  hookKeyIgnored,
  hookMalformed,
  hookNeverFires,
  hookNotExecutable,
  hookPathUnquoted,
  hookReasonOnStdout,
  hookRelativePath,
  hookScriptMissing,
  hookShellFault,
  hookTimeoutInMs,
  hookVariableUnset,
  hooksDisabled,
  modOverridesLocks,
];
