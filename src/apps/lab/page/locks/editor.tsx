import type { VNode } from "preact";
import type { PolicyError } from "../../../../knowledge/policy/policy.ts";
import { lineStarts } from "../../../../syntax/formats/place.ts";
import { Sentence } from "../parts.tsx";

interface Props {
  readonly text: string;
  readonly errors: readonly PolicyError[];
  onEdit(text: string): void;
}

const kindOf = (line: string): string => (/^\s*#/.test(line) ? "comment" : /^\[/.test(line) ? "table" : "");

/** Puts the caret at the start of a line, and brings that line into view. */
export function showLine(line: number): void {
  const box = document.querySelector<HTMLTextAreaElement>(".editor textarea");
  const start = lineStarts(box?.value ?? "")[line - 1] ?? 0;
  box?.focus({ preventScroll: true });
  box?.setSelectionRange(start, start);
  document.querySelector(`.lines [data-line="${line}"]`)?.scrollIntoView({ block: "center" });
}

/** A plain text box, laid over a copy of its lines that carries their numbers and marks those with errors. */
export function Editor({ text, errors, onEdit }: Props): VNode {
  const lines = text.split(/\r?\n/);
  return (
    <>
      <div class="editor">
        <div class="layers">
          <div class="lines" aria-hidden="true">
            {lines.map((line, index) => {
              const isWrong = errors.some(({ at }) => Math.min(at.line, lines.length) === index + 1);
              return (
                <div key={index} data-line={index + 1} class={isWrong ? "wrong" : kindOf(line)}>
                  {line || " "}
                </div>
              );
            })}
          </div>
          <textarea
            aria-label="The policy"
            aria-invalid={errors.length > 0}
            aria-describedby="policy-errors"
            spellcheck={false}
            autocapitalize="off"
            value={text}
            onInput={({ currentTarget }) => onEdit(currentTarget.value)}
          />
        </div>
      </div>
      <div id="policy-errors" role="status" class={errors.length > 0 ? "open" : "plain"}>
        {errors.length === 0 && <p>No errors.</p>}
        {errors.slice(0, 5).map(({ at, message }, index) => (
          <p key={index}>
            <button type="button" class="link" onClick={() => showLine(at.line)}>
              Line {at.line}:
            </button>{" "}
            <Sentence text={message} />
          </p>
        ))}
      </div>
    </>
  );
}
