export { agentsMdIgnored } from "./agents-md-ignored.ts";
export { excludeMatchesNothing } from "./exclude-matches-nothing.ts";
export { importNotFollowed } from "./import-not-followed.ts";
export { instructionsDenied } from "./instructions-denied.ts";
export { nestedAgentsMdIgnored } from "./nested-agents-md-ignored.ts";
