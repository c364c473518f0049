import type { ComponentChildren, VNode } from "preact";
import type { Tone } from "../model/answer.ts";
import type { Excerpt } from "../snapshot/snapshot.ts";

/** Each tone has a shape of its own, so that none is told by colour alone. */
const SHAPES: Readonly<Record<Tone, string>> = {
  held: "M3.5 7.5h9v6h-9zM5.5 7.5V5a2.5 2.5 0 0 1 5 0v2.5",
  ask: "M5.5 3.5v9M10.5 3.5v9",
  open: "M3.5 7.5h9v6h-9zM5.5 7.5V4a2.5 2.5 0 0 1 4.9-.7",
  unknown: "M5.3 5.6a2.7 2.7 0 1 1 4 2.4c-.9.5-1.3 1-1.3 2M8 13v.1",
  plain: "M8 3v10M4 9l4 4 4-4",
};

export const Mark = ({ tone }: { readonly tone: Tone }): VNode => (
  <svg class="mark" viewBox="0 0 16 16" aria-hidden="true">
    <path d={SHAPES[tone]} />
  </svg>
);

export const Badge = ({ tone, children }: { readonly tone: Tone; readonly children: ComponentChildren }): VNode => (
  <span class={`badge ${tone}`}>
    <Mark tone={tone} />
    {children}
  </span>
);

/** One of the engine's sentences, in which backticks mark code. */
export const Sentence = ({ text }: { readonly text: string }): VNode => (
  <>{text.split(/`([^`]+)`/).map((piece, index) => (index % 2 === 1 ? <code key={index}>{piece}</code> : piece))}</>
);

interface SelectProps<Value extends string> {
  readonly label: string;
  readonly value: Value;
  readonly options: readonly (readonly [Value, string])[];
  onChange(value: Value): void;
}

export const Select = <Value extends string>({ label, value, options, onChange }: SelectProps<Value>): VNode => (
  <label class="field">
    <span>{label}</span>
    <select aria-label={label} value={value} onChange={({ currentTarget }) => onChange(currentTarget.value as Value)}>
      {options.map(([each, title]) => (
        <option key={each} value={each}>
          {title}
        </option>
      ))}
    </select>
  </label>
);

interface SwitchProps {
  readonly isOn: boolean;
  readonly children: ComponentChildren;
  onToggle(): void;
}

export const Switch = ({ isOn, onToggle, children }: SwitchProps): VNode => (
  <label class="switch">
    <input type="checkbox" checked={isOn} onChange={onToggle} />
    <span>{children}</span>
  </label>
);

export const SourceLines = ({ excerpt, line }: { readonly excerpt: Excerpt; readonly line: number }): VNode => (
  <div class="source">
    {excerpt.lines.map((text, index) => {
      const number = excerpt.firstLine + index;
      return (
        <div key={number} data-line={number} class={number === line ? "at" : undefined}>
          <code>{text}</code>
        </div>
      );
    })}
  </div>
);

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);
