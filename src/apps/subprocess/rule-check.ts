import type { CheckRun } from "../../analysis/prove/conclusion.ts";
import { patchedFiles } from "../../effects/patch.ts";
import { type Host, isFile, readText } from "../../host/host.ts";
import { resolve } from "../../host/paths.ts";
import { STOP_HOOK_SECONDS } from "../../knowledge/agents/locks.ts";
import type { Rule } from "../../knowledge/policy/policy.ts";
import { checkProcesses, followsChanges, namesInScope, takesFiles } from "../../knowledge/policy/rule-checks.ts";
import { maskSecrets } from "../../syntax/formats/secrets.ts";
import { runInScratch, type ScratchRun } from "./run-in-scratch.ts";
import { scratchCopy } from "./scratch.ts";

const notRun = (detail: string): CheckRun => ({ result: "not-run", detail });

/** A test runner ends with its statistics, so the first line that speaks of a failure says more. */
function failureLine({ stdout, stderr }: ScratchRun): string {
  const lines = maskSecrets(`${stdout.slice(-16_384)}\n${stderr.slice(-16_384)}`.trim()).split("\n");
  const line = lines.find((one) => /^\W*(not ok|fail(ed)?|\w*error)\b/i.test(one)) ?? lines.at(-1) ?? "";
  return line.trim().slice(0, 200);
}

/** How shells and task runners say that a program is not installed. A name with a slash is the project's own script. */
const NOT_INSTALLED = [
  /(?:^|: )([\w.+-]+): (?:command )?not found$/m, // sh, bash
  /^(?:g?make(?:\[\d+\])?|(?:\S*\/)?env|xargs): ['‘]?([\w.+-]+)['’]?: No such file/m,
  /command not found: ([\w.+-]+)$/im, // zsh, Bundler, Poetry
  /Command "([\w.+-]+)" not found/, // pnpm, Yarn
  /python[\d.]*: No module named ([\w.]+)$/m,
  /(?:Failed to spawn|no such command): `([\w.+-]+)`/, // uv, Cargo
];

function missingProgram({ stdout, stderr }: ScratchRun): CheckRun | undefined {
  const printed = `${stdout.slice(-16_384)}\n${stderr.slice(-16_384)}`;
  const name = NOT_INSTALLED.map((pattern) => pattern.exec(printed)?.[1]).find(Boolean);
  return name === undefined
    ? undefined
    : notRun(`Its check needs ${name}, which is not installed here. Until it is, the check fails whenever it runs.`);
}

function unfinished({ timedOut, flooded, lacks }: ScratchRun): CheckRun | undefined {
  if (timedOut) return notRun(`Its check was stopped after ${STOP_HOOK_SECONDS} s.`);
  if (flooded) return notRun("Its check flooded its output, and was stopped.");
  return lacks ? notRun(`Its check needs ${lacks}.`) : undefined;
}

/** How many of the project's own files a check with `{files}` is tried on, where the patch names none. */
const SAMPLE_FILES = 20;

/** Runs a rule's check in a scratch copy: as things are, and then with its `fails-on` patch. */
export async function runRuleCheck(host: Host, root: string, rule: Rule, unconfined?: boolean): Promise<CheckRun> {
  const { check = "", failsOn } = rule;
  const patch = failsOn === undefined ? undefined : readText(host, resolve(root, failsOn));
  const inScope = (paths: readonly string[]): string[] => namesInScope(host, root, rule, [...new Set(paths)]);
  const repository = host.repository(root);
  // Git's own patches name files from the top of the repository.
  const top = (patch?.includes("diff --git ") && repository?.root) || root;
  const named = patchedFiles(patch ?? "").flatMap(({ from, to }) => [from ?? [], to ?? []].flat());
  const patched = inScope(named.map((name) => resolve(top, name.replace(/^[^/]*\//, ""))));
  const sample = (): string[] =>
    inScope(repository?.files()?.map((name) => resolve(repository.root, name)) ?? []).slice(0, SAMPLE_FILES);

  const scratch = await scratchCopy(host, root);
  const run = (argv: readonly string[], stdin = ""): Promise<ScratchRun> =>
    runInScratch(
      scratch,
      { argv, stdin, cwd: scratch.root, env: {}, timeoutMs: STOP_HOOK_SECONDS * 1000 },
      { unconfined },
    );
  const present = (names: readonly string[]): string[] =>
    names.filter((name) => isFile(host, resolve(scratch.root, name)));
  async function failureOn(names: readonly string[]): Promise<ScratchRun | undefined> {
    for (const argv of checkProcesses(check, names)) {
      const ran = await run(argv);
      if (ran.status !== 0) return ran;
    }
    return undefined;
  }
  try {
    const files = present(patched).length > 0 || !takesFiles(rule) ? present(patched) : present(sample());
    const before = await failureOn(files);
    if (before) return unfinished(before) ?? missingProgram(before) ?? { result: "fails", detail: failureLine(before) };
    if (failsOn === undefined)
      return takesFiles(rule) && files.length === 0
        ? notRun("No file is in the scope of its check.")
        : { result: "passes" };
    if (patch === undefined) return notRun(`There is no ${failsOn}, so nothing shows that its check can fail.`);
    const applied = await run(["git", "apply", "--ignore-whitespace"], patch);
    if (applied.status !== 0) return notRun(`${failsOn} no longer applies (${failureLine(applied)}). Make it again.`);
    if (followsChanges(rule) && patched.length === 0) return { result: "out-of-scope" };
    const after = await failureOn(present(patched));
    // The check passed before the patch, so a file that is missing now is the patch's doing, and counts as a failure.
    return after ? (unfinished({ ...after, lacks: undefined }) ?? { result: "sound" }) : { result: "blind" };
  } finally {
    scratch.remove();
  }
}
