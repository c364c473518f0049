import type { Check } from "../../../../analysis/checks/check.ts";
import { codexCapExceeded } from "./codex-cap-exceeded.ts";

export const checks: readonly Check[] = [codexCapExceeded];
