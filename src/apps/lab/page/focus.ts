import { useEffect } from "preact/hooks";

/** When a click takes its own button off the page, the focus goes to the nearest thing around it that is left. */
export function useFocusKept(): void {
  useEffect(() => {
    let around: readonly EventTarget[] = [];
    function restore(): void {
      const left = around.find((each): each is HTMLElement => each instanceof HTMLElement && each.isConnected);
      if (!left || left === around[0] || document.activeElement !== document.body) return;
      left.tabIndex = -1;
      left.focus({ preventScroll: true });
      around = [];
    }
    const remember = (event: Event): void => {
      around = event.composedPath();
    };
    const observer = new MutationObserver(restore);
    observer.observe(document.body, { childList: true, subtree: true });
    addEventListener("focusin", remember);
    return () => {
      observer.disconnect();
      removeEventListener("focusin", remember);
    };
  }, []);
}
