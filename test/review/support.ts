import fs from "node:fs";
import path from "node:path";
import { reviewProject } from "../../src/apps/review/review-project.ts";

export const jsonLines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");
export const bash = (command, more) => ({ tool: "Bash", input: { command }, ...more });
export const APPROVED = { permissionDecision: { decision: "accept", source: "user_temporary" } };
export const UNASKED = { permissionDecision: { decision: "accept", source: "config" } };

let made = 0;

/**
 * Writes a transcript as Claude Code does, and returns its path. A step is a call, with its result's `text`, `isError`
 * and further `fields`, or else a whole record.
 */
export function claudeTranscript(repo, steps, { cwd = repo.root, time = Date.now() + 5000, branch, name } = {}) {
  const records = [{ type: "user", message: { content: "Go on." } }, ...steps].flatMap((step) => {
    if (!step.tool) return step;
    const id = step.id ?? `toolu_${String(++made).padStart(24, "0")}`;
    const result = { type: "tool_result", tool_use_id: id, content: step.text ?? "", is_error: step.isError };
    return [
      { type: "assistant", message: { content: [{ type: "tool_use", id, name: step.tool, input: step.input }] } },
      { type: "user", message: { content: [result] }, ...step.fields },
    ];
  });
  const file = `~/.claude/projects/${cwd.replace(/[^A-Za-z0-9]/g, "-")}/${name ?? ++made}.jsonl`;
  const stamped = (record, index) => ({ cwd, gitBranch: branch, timestamp: new Date(time + index), ...record });
  repo.write({ [file]: jsonLines(records.map(stamped)) });
  return repo.at(file);
}

export const HOUR = 3_600_000;

/** Commits `files` as if that had been `hours` ago. */
export function commitAgo(repo, hours, files) {
  const time = new Date(Date.now() - hours * HOUR);
  repo.env.GIT_COMMITTER_DATE = time.toISOString();
  repo.commit(files);
  delete repo.env.GIT_COMMITTER_DATE;
  for (const file of Object.keys(files)) fs.utimesSync(path.join(repo.root, file), time, time);
}

export const review = (repo, selection) => reviewProject(repo.host(), repo.root, selection);
export const brief = (incidents) => incidents.map(({ rule, call }) => `${rule}: ${call}`);
export const policy = (rules) =>
  `version = 1\n${Object.entries(rules)
    .map(([id, body]) => `[[rule]]\nid = "${id}"\nsay = "Keep to ${id}."\n${body}\n`)
    .join("")}`;
