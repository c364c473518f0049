import type { VNode } from "preact";
import { useMemo, useRef } from "preact/hooks";
import { isFile } from "../../../../host/host.ts";
import { draftedPolicy } from "../../../../knowledge/policy/load.ts";
import { POLICY_FILE } from "../../../../knowledge/policy/policy.ts";
import { MASK } from "../../../../syntax/formats/secret-hint.ts";
import { isServed } from "../data.ts";
import { useInTurn } from "../in-turn.ts";
import type { Lab } from "../lab-state.ts";
import { ask, type Reply } from "../server.ts";
import { Changes } from "./changes.tsx";
import { Offers, Packs, Starters } from "./choices.tsx";
import { Comparison } from "./comparison.tsx";
import { Editor, showLine } from "./editor.tsx";
import { Saving } from "./saving.tsx";

/** The page has the saved policy with its secrets masked, and a mask must never be saved in their place. */
async function withValues(draft: string, original: string): Promise<Reply<"policy">> {
  if (!draft.includes(MASK) || !original.includes(MASK)) return { answer: draft };
  if (isServed()) return ask("policy", { draft });
  return {
    error: `This page has \`${MASK}\` in place of a value. Type the value, or paste the text into \`cerrojo lab\` in the repository, which puts it back.`,
  };
}

export function LocksView({ lab }: { readonly lab: Lab }): VNode {
  const { file, text: original } = lab.draft();
  const text = lab.text();
  const { policy, errors } = useMemo(() => draftedPolicy(lab.world.host, file, text), [text]);
  const [fresh] = useInTurn(
    useMemo(() => [lab.synced], [lab.synced]),
    lab.edited === undefined ? 0 : 250,
  );
  // What the last sound policy gave stays on the page while the next is being typed.
  const lastSound = useRef(fresh);
  if (fresh?.policy) lastSound.current = fresh;
  const shown = lastSound.current?.policy && lastSound.current;
  const problems = errors ?? fresh?.errors ?? [];
  const isEdited = text !== original;
  return (
    <>
      <section aria-busy={!fresh}>
        <h2>
          <b>1</b> Choose the rules
        </h2>
        <p class="lead">
          {isFile(lab.world.host, file)
            ? "This draft starts from your policy."
            : "There is no policy yet, so this draft starts from the stock rules."}{" "}
          Tick a pack or a rule, or edit the text. The draft is kept for your next visit.
        </p>
        {isEdited && lab.base !== original && (
          <p class="notice">
            <code>{POLICY_FILE}</code> has changed since this draft began, and saving the draft would undo that. “Start
            again” takes the file as it is now.
          </p>
        )}
        <Packs lab={lab} policy={policy} />
        <div class="drafting">
          <Offers lab={lab} policy={policy} lastSound={shown?.policy} />
          <div class="card">
            <div class="bar-of-tools">
              <code>{POLICY_FILE}</code>
              {lab.earlier.length > 0 && (
                <button type="button" class="button" onClick={lab.undo}>
                  Undo
                </button>
              )}
              {isEdited && (
                <button type="button" class="button" onClick={() => lab.edit(original)}>
                  Start again
                </button>
              )}
              <Saving
                key={text}
                name={POLICY_FILE}
                what="the policy"
                text={() => withValues(text, original)}
                warning={
                  problems[0] &&
                  `Line ${problems[0].at.line} has an error, so \`cerrojo sync\` will refuse this policy.`
                }
              />
            </div>
            <Editor text={text} errors={problems} onEdit={(typed) => lab.edit(typed, true)} />
          </div>
        </div>
        <Starters
          lab={lab}
          policy={policy}
          onAdded={() => setTimeout(showLine, 0, text.trimEnd().split("\n").length + 4)}
        />
      </section>
      {shown && problems.length > 0 && <p class="notice">What follows is based on the last draft that had no error.</p>}
      {shown && <Comparison lab={lab} synced={shown} />}
      {shown && <Changes world={lab.world} synced={shown} />}
    </>
  );
}
