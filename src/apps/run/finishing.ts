import { STOP_HOOK_SECONDS } from "../../knowledge/agents/locks.ts";
import { bindingPolicies } from "../../knowledge/policy/binding.ts";
import { exceptedRules } from "../../knowledge/policy/local-state.ts";
import type { LoadedPolicy } from "../../knowledge/policy/policy.ts";
import {
  brokenRule,
  checkedAt,
  checkFailure,
  MAX_CHECK_ROUNDS,
  unfinishedWork,
} from "../../knowledge/policy/rule-checks.ts";
import { maskSecrets } from "../../syntax/formats/secrets.ts";
import { fire, objection } from "./hooks.ts";
import { runCommand } from "./tools/command.ts";
import type { Finish, Worker } from "./worker.ts";

/** Without a limit, a Stop hook that always blocks would use up every turn. */
const MAX_HOOK_ROUNDS = 8;

async function brokenRules(worker: Worker, policies: readonly LoadedPolicy[]): Promise<string[]> {
  const { session } = worker;
  const broken: string[] = [];
  for (const { policy } of policies) {
    const rules = policy ? checkedAt(policy, "stop", exceptedRules(session.host, policy, Date.now())) : [];
    for (const command of new Set(rules.map(({ check = "" }) => check))) {
      worker.emit({ type: "notice", text: `Checking: ${command}` });
      const argv = ["/bin/sh", "-c", `exec 2>&1\n${command}`];
      const { output, trouble } = await runCommand(worker, argv, STOP_HOOK_SECONDS * 1000, { cwd: policy?.root });
      if (!trouble) continue;
      const failure = checkFailure(command, trouble, output, maskSecrets);
      const texts = rules.filter(({ check }) => check === command).map((rule) => brokenRule(rule, failure));
      if (policy?.mode === "watch") worker.notice(texts.join("\n\n"));
      else broken.push(...texts);
    }
  }
  return broken;
}

async function hookObjection(worker: Worker, isRepeat: boolean): Promise<string | undefined> {
  const fields = { stop_hook_active: isRepeat, last_assistant_message: worker.answer };
  if (!worker.parent) return objection(await fire(worker, "Stop", { fields }));
  // In a subagent's own file or skill, Stop means that subagent's stop.
  const own = {
    fields: { ...fields, hook_event_name: "SubagentStop" },
    only: ({ source }) => source.kind === "subagent" || source.kind === "skill",
  } satisfies Parameters<typeof fire>[2];
  const readings = await Promise.all([
    fire(worker, "SubagentStop", { subject: worker.session.subagent, fields }),
    fire(worker, "Stop", own),
  ]);
  return objection(readings.flat());
}

/** Call the result whenever the agent wants to finish. Undefined means go on: the reason is in its inbox. */
export function finishChecks(worker: Worker): () => Promise<Finish | undefined> {
  const { session, parent } = worker;
  // Read now, so that the agent cannot edit a check away.
  const policies = parent || session.untrusted ? [] : bindingPolicies(session.host, [session.cwd]);
  const rounds = { hooks: 0, checks: 0 };
  let turnSentBack: number | undefined;
  const sendBack = (reason: string): undefined => {
    worker.emit({ type: "notice", text: worker.run.keys.redact(reason) });
    worker.tell(reason);
  };
  return async () => {
    const blocked = await hookObjection(worker, rounds.hooks + rounds.checks > 0);
    if (worker.halted) return worker.halted;
    if (blocked) return ++rounds.hooks > MAX_HOOK_ROUNDS ? { ending: "hook", why: blocked } : sendBack(blocked);
    const broken = await brokenRules(worker, policies);
    worker.signal.throwIfAborted();
    if (broken.length === 0) return { ending: "done" };
    const didNothing = turnSentBack === worker.usage.turns - 1;
    if (didNothing || ++rounds.checks > MAX_CHECK_ROUNDS) return { ending: "check-failed", why: broken.join("\n\n") };
    turnSentBack = worker.usage.turns;
    return sendBack(unfinishedWork(broken));
  };
}
