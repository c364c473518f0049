import { isRecord } from "../../../../syntax/formats/json.ts";
import { words } from "../../shared/words.ts";
import { MODES } from "../names.ts";

export interface Shape {
  /** The words that it accepts, if it is a choice among some. */
  readonly choices?: readonly string[];
  /** What the client wants, to follow "must be". */
  readonly expected: string;
  fits(value: unknown): boolean;
}

export const TEXT: Shape = { expected: "text", fits: (value) => typeof value === "string" };
export const FLAG: Shape = { expected: "true or false", fits: (value) => typeof value === "boolean" };
export const OBJECT: Shape = { expected: "an object", fits: isRecord };
const LIST: Shape = { expected: "a list", fits: Array.isArray };
const NUMBER: Shape = { expected: "a number", fits: (value) => typeof value === "number" };
export const TEXTS: Shape = {
  expected: "a list of text",
  fits: (value) => Array.isArray(value) && value.every(TEXT.fits),
};
export const oneOf = (...values: readonly string[]): Shape => ({
  expected: `one of ${values.map((value) => `"${value}"`).join(", ")}`,
  fits: (value) => values.includes(value as string),
  choices: values,
});

const orNull = (shape: Shape): Shape => ({ ...shape, fits: (value) => value === null || shape.fits(value) });
const DAYS: Shape = {
  expected: "a whole number above 0",
  fits: (value) => Number.isInteger(value) && Number(value) > 0,
};
const STATUS_LINE: Shape = {
  expected: 'an object with `"type": "command"` and a `command`',
  fits: (value) => isRecord(value) && value.type === "command" && TEXT.fits(value.command),
};
const PLUGIN_SWITCHES: Shape = {
  expected: "an object of true or false",
  fits: (value) => isRecord(value) && Object.values(value).every((each) => FLAG.fits(each) || TEXTS.fits(each)),
};

const all = (shape: Shape, keys: string): [string, Shape][] => words(keys).map((key) => [key, shape]);

/** A value of another shape voids the file, as `claude doctor` reports. A dot leads into an object. */
export const STRICT_KEYS: ReadonlyMap<string, Shape> = new Map([
  ...all(
    TEXT,
    `
    $schema advisorModel agent apiKeyHelper autoMemoryDirectory awsAuthRefresh awsCredentialExport claudeMd
    gcpAuthRefresh language minimumVersion model otelHeadersHelper outputStyle plansDirectory pluginTrustMessage
    prUrlTemplate processWrapper requiredMaximumVersion requiredMinimumVersion`,
  ),
  ...all(
    OBJECT,
    `
    autoMode env fileSuggestion modelOverrides permissions pluginConfigs sandbox sandbox.credentials.sigv4
    sandbox.filesystem sandbox.ignoreViolations sandbox.network sandbox.network.tlsTerminate sandbox.ripgrep
    skillOverrides spinnerVerbs voice worktree`,
  ),
  ...all(
    FLAG,
    `
    agentPushNotifEnabled allowAllClaudeAiMcps alwaysThinkingEnabled autoCompactEnabled autoMemoryEnabled
    autoScrollEnabled awaySummaryEnabled axScreenReader disableAllHooks emojiCompletionEnabled fastMode
    fileCheckpointingEnabled forceRemoteSettingsRefresh includeCoAuthoredBy includeGitInstructions
    inputNeededNotifEnabled prefersReducedMotion promptSuggestionEnabled respectGitignore respondToBashCommands
    sandbox.allowAppleEvents sandbox.allowUnsandboxedCommands sandbox.autoAllowBashIfSandboxed
    sandbox.credentials.allowPlaintextInject sandbox.enableWeakerNestedSandbox
    sandbox.enableWeakerNetworkIsolation sandbox.enabled sandbox.failIfUnavailable
    sandbox.filesystem.allowManagedReadPathsOnly sandbox.filesystem.disabled sandbox.network.allowAllUnixSockets
    sandbox.network.allowLocalBinding sandbox.network.allowManagedDomainsOnly sandbox.network.strictAllowlist
    showClearContextOnPlanAccept showThinkingSummaries showTurnDuration spinnerTipsEnabled switchModelsOnFlag
    syntaxHighlightingDisabled terminalProgressBarEnabled terminalTitleFromRename verbose voiceEnabled
    wheelScrollAccelerationEnabled workflowKeywordTriggerEnabled wslInheritsWindowsSettings`,
  ),
  ...all(
    orNull(FLAG),
    `
    allowManagedHooksOnly allowManagedMcpServersOnly allowManagedPermissionRulesOnly channelsEnabled
    disableAgentView disableArtifact disableBundledSkills disableClaudeAiConnectors disableCommandPluginSources
    disableRemoteControl disableSideloadFlags disableSkillShellExecution disableWorkflows
    enableAllProjectMcpServers enableArtifact enableWorkflows enforceAvailableModels fastModePerSessionOptIn
    isolatePeerMachines remoteControlAtStartup skipAutoPermissionPrompt skipDangerousModePermissionPrompt
    skipWebFetchPreflight syncClaudeAiSkills useAutoModeDuringPlan`,
  ),
  ...all(
    NUMBER,
    `
    feedbackSurveyRate sandbox.network.httpProxyPort sandbox.network.socksProxyPort skillListingBudgetFraction
    skillListingMaxDescChars`,
  ),
  ...all(
    LIST,
    `
    allowedChannelPlugins permissions.allow permissions.ask permissions.deny sandbox.credentials.awsPairs
    sandbox.credentials.envVars sandbox.credentials.files sandbox.excludedCommands sandbox.filesystem.allowRead
    sandbox.filesystem.allowWrite sandbox.filesystem.denyRead sandbox.filesystem.denyWrite
    sandbox.network.allowMachLookup sandbox.network.allowUnixSockets sandbox.network.allowedDomains
    sandbox.network.deniedDomains sshConfigs`,
  ),
  ...all(
    TEXTS,
    `
    allowedHttpHookUrls availableModels claudeMdExcludes companyAnnouncements disabledMcpjsonServers
    enabledMcpjsonServers fallbackModel httpHookAllowedEnvVars permissions.additionalDirectories
    pluginSuggestionMarketplaces`,
  ),
  ["permissions.blockReadsOutsideWorkingDirectories", FLAG],
  ["workflowSizeGuideline", oneOf("unrestricted", "small", "medium", "large")],
  ["defaultShell", oneOf("bash", "powershell")],
  ["parentSettingsBehavior", oneOf("first-wins", "merge")],
  ["autoUpdatesChannel", oneOf("latest", "stable", "rc")],
  ["tui", oneOf("default", "fullscreen")],
  ["disableAutoMode", orNull(oneOf("disable"))],
  ["disableDeepLinkRegistration", orNull(oneOf("disable"))],
  ["permissions.disableBypassPermissionsMode", oneOf("disable")],
  ["permissions.disableAutoMode", oneOf("disable")],
  ...all(TEXT, "attribution.commit attribution.pr"),
  ["permissions.defaultMode", oneOf(...MODES, "manual")],
  ["cleanupPeriodDays", DAYS],
  ["statusLine", STATUS_LINE],
  ["statusLine.padding", NUMBER],
  ["enabledPlugins", PLUGIN_SWITCHES],
]);

export const PERMISSION_KEYS = words(`
  allow ask deny additionalDirectories defaultMode disableBypassPermissionsMode disableAutoMode
  blockReadsOutsideWorkingDirectories blockWritesOutsideWorkingDirectories blockReadsExemptPaths
  workingDirectoriesAsGiven workingDirectoriesExclude denyInsteadOfPrompting webFetchAllowRulesSkipAsk`);

/** Under `sandbox`. A dot leads into an object. */
export const SANDBOX_KEYS = [
  ...[...STRICT_KEYS.keys()].flatMap((key) => /^sandbox\.(.+)/.exec(key)?.[1] ?? []),
  ...words(`
  bwrapPath socatPath credentials network.covers network.allow network.ask network.deny network.trustGitOverSsh
  network.allowLocalPorts filesystem.allow filesystem.deny filesystem.ask credentials.preset allowNestedUserNamespaces
  allowNewRepositories limits allowManagedExcludedCommandsOnly`),
];

/** The top-level keys: those whose shape we know, and the rest. */
export const SETTINGS_KEYS = [
  ...[...STRICT_KEYS.keys()].filter((key) => !key.includes(".")),
  ...words(`
  additionalMarketplaces allowClaudeInChromeWithManagedMcp allowNestedModelAccessUnderForceLogin allowedMarketplaces
  allowedMcpServers allowedProviders appendPlugins askUserQuestionTimeout attribution attributionProject
  attributionProjectPolicy autoCompactWindow autoContinueAtUsageLimit autoDreamEnabled autoUploadSessions
  availableModelsMatch bashEditDiffEnabled bashOutputMaxChars blockedMarketplaces browserExternalPageTools
  crossSessionInbound customHeadersHelper daemonColdStart defaultView deniedMcpServers deniedModels
  desktopMcpServersListScope desktopSessionCleanupPeriodDays dialogExpiry disableBrowserExternalNavigation
  disableMobileSimulatorTools disableReplyCheck disableWindowsBashCommandSplit downloadsMirrorUrl editorMode
  effortLevel extraKnownMarketplaces feedbackDrafts footerLinksRegexes forceLoginGatewayUrl forceLoginMethod
  forceLoginOrgUUID gatewayInternalNetworks hooks idleCompaction inferenceIdpOidc keybindingFlavor lockedEffortLevel
  managedMcpServers managedSourcesBehavior maxEffortLevel maxProseWidth modelPicker modelPricing modelSettings
  pluginRedirects policyHelper precomputeCompactionEnabled preferredNotifChannel prependPlugins promptCacheTtl
  proxyAuthHelper remote showMessageTimestamps spellcheck spinnerTipsOverride sshHostAllowlist sshHostCommands
  strictKnownMarketplaces strictPluginOnlyCustomization subagentPromptCacheTtl subagentStatusLine syncClaudeAiPlugins
  taskOutputMaxChars teammateMode theme timeFormat timeZone todoFeatureEnabled ultracode viewMode vimInsertModeRemaps`),
];
