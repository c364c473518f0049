import { useEffect, useState } from "preact/hooks";
import { ifPossible, succeeds } from "../../../host/if-possible.ts";

/** `localStorage` is shared by the browser's tabs. `sessionStorage` is one tab's, and ends with it. */
type Store = "localStorage" | "sessionStorage";

const askBeforeLeaving = (event: Event): void => event.preventDefault();

const stored = <Value extends object>(store: Store, key: string, initial: Value): Value => ({
  ...initial,
  ...ifPossible(() => JSON.parse(window[store].getItem(key) ?? "{}")),
});

/** State that outlives a reload. Where the browser refuses to store it, the browser asks before the page is left. */
export function useKept<Value extends object>(
  store: Store,
  key: string,
  initial: () => Value,
): readonly [Value, (change: Partial<Value>) => void] {
  const [value, setValue] = useState(() => stored(store, key, initial()));
  useEffect(() => {
    const follow = (event: StorageEvent): void => {
      if (event.key === key) setValue(stored(store, key, initial()));
    };
    addEventListener("storage", follow);
    return () => removeEventListener("storage", follow);
  }, []);
  const keep = (change: Partial<Value>): void =>
    setValue((before) => {
      const after = { ...before, ...change };
      const isStored = succeeds(() => window[store].setItem(key, JSON.stringify(after)));
      if (!isStored && store === "localStorage") addEventListener("beforeunload", askBeforeLeaving);
      return after;
    });
  return [value, keep];
}
