import type { Check } from "../../../../../analysis/checks/check.ts";
import { clientTooOld } from "./client-too-old.ts";
import { envVariableMisspelt } from "./env-variable-misspelt.ts";
import { folderNotTrusted } from "./folder-not-trusted.ts";
import { mcpServerBroken } from "./mcp-server-broken.ts";
import { permissionNeverMatches } from "./permission-never-matches.ts";
import { permissionShadowed } from "./permission-shadowed.ts";
import { personalFileCommitted } from "./personal-file-committed.ts";
import { pluginNameWrong } from "./plugin-name-wrong.ts";
import { settingHasNoEffect } from "./setting-has-no-effect.ts";
import { settingRepeated } from "./setting-repeated.ts";
import { settingUnknown } from "./setting-unknown.ts";
import { settingsFileNotRead } from "./settings-file-not-read.ts";
import { settingsIgnored } from "./settings-ignored.ts";
import { writeRuleIgnored } from "./write-rule-ignored.ts";

export const settingsChecks: readonly Check[] = [
  clientTooOld,
  envVariableMisspelt,
  folderNotTrusted,
  mcpServerBroken,
  permissionNeverMatches,
  permissionShadowed,
  pluginNameWrong,
  settingHasNoEffect,
  settingRepeated,
  settingUnknown,
  settingsFileNotRead,
  settingsIgnored,
  writeRuleIgnored,
  personalFileCommitted,
];
