import type { VNode } from "preact";
import { useState } from "preact/hooks";

interface Props {
  /** Of the downloaded file. */
  readonly name: string;
  readonly what: string;
  text(): string;
}

export function Saving({ name, what, text }: Props): VNode {
  const [note, setNote] = useState("");
  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text());
      setNote("Copied");
    } catch {
      setNote("The browser refused to copy");
    }
    setTimeout(setNote, 2500, "");
  }
  function download(): void {
    const href = URL.createObjectURL(new Blob([text()]));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(URL.revokeObjectURL, 60_000, href);
  }
  return (
    <>
      <span class="soft" role="status">
        {note}
      </span>
      <button type="button" class="button" aria-label={`Copy ${what}`} onClick={copy}>
        Copy
      </button>
      <button type="button" class="button" aria-label={`Download ${what}`} onClick={download}>
        Download
      </button>
    </>
  );
}
