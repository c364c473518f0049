import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Sentence } from "../parts.tsx";
import type { Reply } from "../server.ts";

interface Props {
  /** Of the downloaded file. */
  readonly name: string;
  readonly what: string;
  /** The text to save, or why there is none. */
  text(): Promise<Reply<"policy">>;
  /** The first click only shows this. */
  readonly warning?: string;
}

export function Saving({ name, what, text, warning }: Props): VNode {
  const [note, setNote] = useState("");
  const [wasWarned, setWarned] = useState(false);
  async function copy(saved: string): Promise<string> {
    try {
      await navigator.clipboard.writeText(saved);
      return "Copied.";
    } catch {
      return "The browser refused to copy.";
    }
  }
  function download(saved: string): string {
    const href = URL.createObjectURL(new Blob([saved]));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(URL.revokeObjectURL, 60_000, href);
    return "";
  }
  async function save(how: (saved: string) => string | Promise<string>): Promise<void> {
    if (warning && !wasWarned) {
      setWarned(true);
      setNote(`${warning} Click again to take it anyway.`);
      return;
    }
    const { answer, error = "" } = await text();
    setNote(answer === undefined ? error : await how(answer));
  }
  return (
    <>
      <button type="button" class="button" aria-label={`Copy ${what}`} onClick={() => save(copy)}>
        Copy
      </button>
      <button type="button" class="button" aria-label={`Download ${what}`} onClick={() => save(download)}>
        Download
      </button>
      <span class="saving-note" role="status">
        <Sentence text={note} />
      </span>
    </>
  );
}
