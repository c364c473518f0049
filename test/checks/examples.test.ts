import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { checks } from "../../src/analysis/checks/all.ts";
import { agentsConcerned } from "../../src/analysis/checks/for-agent.ts";
import { openProject } from "../../src/analysis/checks/project.ts";
import { agents } from "../../src/knowledge/agents/all.ts";
import { applyTextEdits } from "../../src/syntax/formats/text-edit.ts";
import { withCachedGit } from "../support/cached-git.ts";
import { builds } from "../support/scrambled.ts";
import { scratch } from "../support/scratch.ts";

const FILES = ["all", "project", "for-agent"].map((name) => `analysis/checks/${name}.ts`);
const scrambled = (await builds(...FILES)).scrambled();

function claims(check, repo, engine = { openProject, agentsConcerned }) {
  const project = engine.openProject(repo.host(), repo.root, { machine: check.machine, managedDir: repo.managedDir });
  return Array.from(check.find(project), (claim) => {
    const concerned = engine.agentsConcerned(project, check, claim, claim.at.file);
    const places = [claim.at, ...(claim.also ?? [])].map(({ file, line }) => `${project.show(file)}:${line}`);
    const names = concerned.length === agents.length ? "all" : concerned.map(({ name }) => name);
    const facts = `${places.join(" ")} ${claim.severity ?? check.severity} [${names}]`;
    return { ...claim, facts, text: withoutWhatVaries(`${facts} ${claim.message}`, repo) };
  });
}

/** The claims, which must be the same with every message of cerrojo's scrambled. */
const confirmedClaims = (check, repo) =>
  withCachedGit(() => {
    const [found, other] = [claims(check, repo), claims(scrambled.checks[checks.indexOf(check)], repo, scrambled)];
    const wordless = (all) => all.map(({ facts, repairs }) => [facts, repairs?.length]);
    expect(wordless(other), "with scrambled messages").toEqual(wordless(found));
    return found;
  });

const withoutWhatVaries = (text, { top }) =>
  text
    .replaceAll(top, "TOP")
    .replace(/\b[\da-f]{7,}\b/g, "COMMIT")
    .replace(/\b\d{4}-\d\d-\d\d\b/g, "DATE");

function apply(repair) {
  fs.mkdirSync(path.dirname(repair.moveTo ?? repair.file), { recursive: true });
  if (repair.edits) fs.writeFileSync(repair.file, applyTextEdits(fs.readFileSync(repair.file, "utf8"), repair.edits));
  else if (repair.moveTo) fs.renameSync(repair.file, repair.moveTo);
  else if (repair.executable) fs.chmodSync(repair.file, 0o755);
  else fs.writeFileSync(repair.file, repair.create);
}

test("each code is used once", () => {
  expect(new Set(checks.map((check) => check.code)).size).toBe(checks.length);
});

describe.each(checks.map((check) => [check.code, check]))("%s", (_code, check) => {
  test("has examples on both sides", () => {
    expect(Object.keys(check.fires)).not.toEqual([]);
    expect(Object.keys(check.quiet)).not.toEqual([]);
  });

  test.each(Object.entries(check.fires))("fires: %s", async (name, example) => {
    const repo = scratch(example);
    const found = await confirmedClaims(check, repo);
    expect(found).not.toEqual([]);
    // The place, the severity, the agents and the cause. After a change, run with `-u` and read the diff.
    expect(found.map(({ text }) => text).join("\n")).toMatchSnapshot();
    if (name.endsWith("as info")) for (const { severity = check.severity } of found) expect(severity).toBe("info");
    if (!found[0].repairs) return;
    for (const repair of found[0].repairs) apply(repair);
    expect(claims(check, repo).length).toBeLessThan(found.length);
  });

  test.each(Object.entries(check.quiet))("is quiet: %s", async (_name, example) => {
    expect(await confirmedClaims(check, scratch(example))).toEqual([]);
  });
});
