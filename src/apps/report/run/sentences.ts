import type { RunEvent } from "./events.ts";

/** Up to the end of the last whole line or sentence. */
const WHOLE = /^.*(?:\n|[a-z][.!?] )/s;
const OPEN_KEY = /PRIVATE KEY(?: BLOCK)?-----\s[^-]*$/;

/** Passes a reply on by sentences, since a secret that arrives in several pieces cannot be masked in any of them. */
export function bySentences(show: (event: RunEvent) => void): (event: RunEvent) => void {
  const held = new Map<string, string>();
  function release(agent: string, length = Infinity): void {
    const text = held.get(agent) ?? "";
    held.set(agent, text.slice(length));
    if (text !== "" && length > 0) show({ type: "text", agent, text: text.slice(0, length) });
  }
  return (event) => {
    if (event.type === "text") {
      const text = (held.get(event.agent) ?? "") + event.text;
      held.set(event.agent, text);
      const whole = WHOLE.exec(text)?.[0] ?? "";
      if (!OPEN_KEY.test(whole)) release(event.agent, whole.length);
      return;
    }
    for (const agent of "agent" in event ? [event.agent] : held.keys()) release(agent);
    show(event);
  };
}
