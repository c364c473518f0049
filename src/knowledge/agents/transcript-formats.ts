// Generated from the folders of src/knowledge/agents/ by scripts/generate.mjs.
import { claudeTranscripts } from "./claude/transcript.ts";
import { codexTranscripts } from "./codex/transcript.ts";
import { geminiTranscripts } from "./gemini/transcript.ts";
import { copilotTranscripts } from "./copilot/transcript.ts";
import { opencodeTranscripts } from "./opencode/transcript.ts";
import type { TranscriptFormat } from "./transcript.ts";

export const transcriptFormats: readonly TranscriptFormat[] = [claudeTranscripts, codexTranscripts, geminiTranscripts, copilotTranscripts, opencodeTranscripts];
