import { spawn } from "node:child_process";
import process from "node:process";

/** Hands `address` to the user's browser, and calls `onFailure` if none takes it. */
export function openInBrowser(address: string, onFailure: () => void): void {
  const opener = process.env.BROWSER || (process.platform === "darwin" ? "open" : "xdg-open");
  // Detached, so that Ctrl-C ends the server and leaves the browser.
  spawn(opener, [address], { stdio: "ignore", detached: true })
    .on("error", onFailure)
    .on("exit", (status) => status && onFailure())
    .unref();
}
