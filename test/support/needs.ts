import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

/** Whether a test can run. On a user's machine it skips, saying so; in CI a missing tool is a failure. */
function available(what, found) {
  if (!found && process.env.CI) throw new Error(`CI needs ${what}.`);
  if (!found) console.warn(`Skipped: needs ${what}.`);
  return found;
}

export const hasProgram = (name) => available(name, spawnSync("sh", ["-c", 'command -v "$0"', name]).status === 0);

export const hasClient = (name) =>
  hasProgram("bwrap") &&
  available(
    `${name} installed under $CLIENTS`,
    fs.existsSync(path.join(process.env.CLIENTS ?? "", "node_modules/.bin", name)),
  );

export const hasNode22 = () =>
  available("Node 22 installed under $NODE_22", fs.existsSync(`${process.env.NODE_22}/bin/node`));

export const hasSystemClient = (name) =>
  hasProgram("bwrap") &&
  available(`${name} installed under $SYSTEM_CLIENTS`, fs.existsSync(`${process.env.SYSTEM_CLIENTS}/bin/${name}`));

export const hasWine = () =>
  hasProgram("wine") &&
  available("Windows's Node installed under $WINDOWS_NODE", fs.existsSync(`${process.env.WINDOWS_NODE}/node.exe`));

export const hasWindowsBash = () =>
  available(
    "MSYS2's bash installed under $WINDOWS_BASH",
    fs.existsSync(`${process.env.WINDOWS_BASH}/Library/usr/bin/bash.exe`),
  );

export const hasPowerShell = () =>
  available("PowerShell installed under $POWERSHELL", fs.existsSync(`${process.env.POWERSHELL}/bin/pwsh`));
