import { agent } from "./agent.ts";
import { bash } from "./bash.ts";
import { edit, read, write } from "./files.ts";
import { glob, grep } from "./search.ts";
import { skill } from "./skill.ts";
import type { Tool } from "./tool.ts";

export const TOOLS: readonly Tool[] = [read, write, edit, glob, grep, bash, skill, agent];
