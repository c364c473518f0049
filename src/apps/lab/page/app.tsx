import type { ComponentChildren, VNode } from "preact";
import { useEffect, useErrorBoundary, useState } from "preact/hooks";
import { basename } from "../../../host/paths.ts";
import { UserError } from "../../../host/user-error.ts";
import type { World } from "../snapshot/world.ts";
import { ContextView } from "./context/view.tsx";
import { isServed } from "./data.ts";
import { FindingsView } from "./findings.tsx";
import { useFocusKept } from "./focus.ts";
import { useLab } from "./lab-state.ts";
import { LocksView } from "./locks/view.tsx";
import { ReviewView } from "./review/view.tsx";
import { TryView } from "./try/view.tsx";

const VIEWS = [
  { id: "try", title: "Try a call", short: "Try", View: TryView },
  { id: "locks", title: "Build the locks", short: "Locks", View: LocksView },
  { id: "context", title: "See the context", short: "Context", View: ContextView },
  { id: "findings", title: "Findings", short: "Findings", View: FindingsView },
  // Transcripts are private, so only the server has them.
  ...(isServed() ? [{ id: "review", title: "Review", short: "Review", View: ReviewView }] : []),
] as const;

function useHash(): string {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    const follow = (): void => {
      setHash(location.hash);
      scrollTo(0, 0);
    };
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  return hash.slice(1);
}

function Guarded({ children }: { readonly children: ComponentChildren }): VNode {
  const [error] = useErrorBoundary();
  if (!error) return <>{children}</>;
  return (
    <p class="notice" role="alert">
      {error instanceof UserError
        ? error.message
        : `This view failed, which is a fault in cerrojo (${error}). Reload the page to start again.`}
    </p>
  );
}

export function App({ world }: { readonly world: World }): VNode {
  const { root, isExample, machine } = world.snapshot;
  const lab = useLab(world);
  const hash = useHash();
  useFocusKept();
  const view = VIEWS.find(({ id }) => id === hash) ?? VIEWS[0];
  const faults = lab.checked?.findings.filter(({ severity }) => severity !== "info").length ?? 0;
  useEffect(() => {
    document.title = `${view.title} · ${basename(root)} · cerrojo lab`;
  }, [view]);
  return (
    <>
      <header class="top">
        <h1>
          <svg viewBox="0 0 24 24" aria-hidden="true">
            <path d="M5 2h2.5v20H5zM16.5 2H19v20h-2.5z" />
            <rect class="bolt" x="1" y="9.5" width="22" height="5" rx="1.5" />
          </svg>
          cerrojo lab{" "}
          <span class="project">
            {basename(root)}
            {isExample && " (an example)"}
          </span>
        </h1>
        <nav aria-label="Views">
          {VIEWS.map(({ id, title, short }) => (
            <a key={id} href={`#${id}`} data-short={short} aria-current={id === view.id ? "page" : undefined}>
              <span>{title}</span> {id === "findings" && faults > 0 && <span class="count">{faults}</span>}
            </a>
          ))}
        </nav>
      </header>
      <main class={view.id}>
        <Guarded key={view.id}>
          <view.View lab={lab} />
        </Guarded>
      </main>
      <footer>
        {isServed() ? "Worked out on this machine." : "Worked out in your browser from a snapshot."} No call is run, and
        no file of the project is changed.{" "}
        {machine ? "Your own agent settings count." : "Your own agent settings are left out."}
      </footer>
    </>
  );
}
