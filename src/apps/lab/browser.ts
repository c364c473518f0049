import { spawn } from "node:child_process";
import process from "node:process";
import { programFile } from "../../host/machine/environment.ts";

const OPENERS: Partial<Record<NodeJS.Platform, string>> = { darwin: "open", win32: "explorer" };

/** Hands `address` to the user's browser, and calls `onFailure` if none takes it. */
export function openInBrowser(address: string, onFailure: () => void): void {
  const opener = process.env.BROWSER || (OPENERS[process.platform] ?? "xdg-open");
  // Detached, so that Ctrl-C ends the server and leaves the browser.
  spawn(programFile(opener), [address], { stdio: "ignore", detached: true })
    .on("error", onFailure)
    .on("exit", (status) => status && onFailure())
    .unref();
}
