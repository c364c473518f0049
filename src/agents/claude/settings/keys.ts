import { isRecord } from "../../../formats/json.ts";
import { MODES, words } from "../names.ts";

export interface Shape {
  /** What the client wants, to follow "must be". */
  readonly expected: string;
  fits(value: unknown): boolean;
}

export const TEXT: Shape = { expected: "text", fits: (value) => typeof value === "string" };
export const FLAG: Shape = { expected: "true or false", fits: (value) => typeof value === "boolean" };
export const OBJECT: Shape = { expected: "an object", fits: isRecord };
export const LIST: Shape = { expected: "a list", fits: Array.isArray };
const NUMBER: Shape = { expected: "a number", fits: (value) => typeof value === "number" };
export const TEXTS: Shape = {
  expected: "a list of text",
  fits: (value) => Array.isArray(value) && value.every(TEXT.fits),
};
export const oneOf = (...values: readonly string[]): Shape => ({
  expected: `one of ${values.map((value) => `"${value}"`).join(", ")}`,
  fits: (value) => values.includes(value as string),
});

const all = (shape: Shape, keys: string): [string, Shape][] => words(keys).map((key) => [key, shape]);

/** The keys for which a value of another shape was seen to void the file. A dot leads into an object. */
export const STRICT_KEYS: ReadonlyMap<string, Shape> = new Map([
  ...all(FLAG, "includeCoAuthoredBy"),
  ...all(TEXT, "model"),
  ...all(NUMBER, "cleanupPeriodDays"),
  ...all(OBJECT, "permissions"),
  ...all(LIST, "permissions.allow permissions.ask permissions.deny"),
  ...all(TEXTS, "permissions.additionalDirectories"),
  ["permissions.defaultMode", oneOf(...MODES, "manual")],
]);

export const PERMISSION_KEYS = words(
  "allow ask deny additionalDirectories defaultMode disableBypassPermissionsMode disableAutoMode",
);

/** Under `sandbox`. A dot leads into an object. */
export const SANDBOX_KEYS = words(`
  enabled failIfUnavailable autoAllowBashIfSandboxed excludedCommands allowUnsandboxedCommands filesystem
  filesystem.allowWrite filesystem.denyWrite filesystem.denyRead filesystem.allowRead
  filesystem.allowManagedReadPathsOnly filesystem.disabled ignoreViolations enableWeakerNestedSandbox
  enableWeakerNetworkIsolation allowAppleEvents ripgrep bwrapPath socatPath credentials credentials.files
  credentials.envVars credentials.allowPlaintextInject credentials.awsPairs credentials.sigv4 network
  network.allowUnixSockets network.allowAllUnixSockets network.allowLocalBinding network.allowMachLookup
  network.allowedDomains network.deniedDomains network.strictAllowlist network.allowManagedDomainsOnly
  network.httpProxyPort network.socksProxyPort network.tlsTerminate`);

export const SETTINGS_KEYS = words(`
  $schema advisorModel agent agentPushNotifEnabled allowAllClaudeAiMcps allowManagedHooksOnly
  allowManagedMcpServersOnly allowManagedPermissionRulesOnly allowedChannelPlugins allowedHttpHookUrls
  allowedMcpServers alwaysThinkingEnabled apiKeyHelper askUserQuestionTimeout attribution autoCompactEnabled
  autoCompactWindow autoMemoryDirectory autoMemoryEnabled autoMode autoScrollEnabled autoUpdatesChannel
  availableModels awaySummaryEnabled awsAuthRefresh awsCredentialExport axScreenReader blockedMarketplaces
  browserExternalPageTools channelsEnabled claudeMd claudeMdExcludes cleanupPeriodDays companyAnnouncements
  crossSessionInbound defaultShell deniedMcpServers dialogExpiry disableAgentView disableAllHooks disableArtifact
  disableAutoMode disableBrowserExternalNavigation disableBundledSkills disableClaudeAiConnectors
  disableCommandPluginSources disableDeepLinkRegistration disableMobileSimulatorTools disableRemoteControl
  disableSideloadFlags disableSkillShellExecution disableWorkflows disabledMcpjsonServers editorMode effortLevel
  emojiCompletionEnabled enableAllProjectMcpServers enableArtifact enableWorkflows enabledMcpjsonServers
  enabledPlugins enforceAvailableModels env extraKnownMarketplaces fallbackModel fastMode fastModePerSessionOptIn
  feedbackSurveyRate fileCheckpointingEnabled fileSuggestion footerLinksRegexes forceLoginGatewayUrl
  forceLoginMethod forceLoginOrgUUID forceRemoteSettingsRefresh gcpAuthRefresh hooks httpHookAllowedEnvVars
  includeCoAuthoredBy includeGitInstructions inputNeededNotifEnabled isolatePeerMachines keybindingFlavor language
  minimumVersion model modelOverrides otelHeadersHelper outputStyle parentSettingsBehavior permissions
  plansDirectory pluginConfigs pluginSuggestionMarketplaces pluginTrustMessage policyHelper prUrlTemplate
  preferredNotifChannel prefersReducedMotion processWrapper promptSuggestionEnabled remoteControlAtStartup
  requiredMaximumVersion requiredMinimumVersion respectGitignore respondToBashCommands sandbox
  showClearContextOnPlanAccept showThinkingSummaries showTurnDuration skillListingBudgetFraction
  skillListingMaxDescChars skillOverrides skipAutoPermissionPrompt skipDangerousModePermissionPrompt
  skipWebFetchPreflight spellcheck spinnerTipsEnabled spinnerTipsOverride spinnerVerbs sshConfigs sshHostAllowlist
  statusLine strictKnownMarketplaces strictPluginOnlyCustomization subagentStatusLine switchModelsOnFlag
  syncClaudeAiSkills syntaxHighlightingDisabled teammateMode terminalProgressBarEnabled terminalTitleFromRename
  theme tui ultracode useAutoModeDuringPlan verbose viewMode vimInsertModeRemaps voice voiceEnabled
  wheelScrollAccelerationEnabled workflowKeywordTriggerEnabled workflowSizeGuideline worktree
  wslInheritsWindowsSettings`);
