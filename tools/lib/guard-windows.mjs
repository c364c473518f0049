// Makes the jail look enough like Windows for a call of PowerShell or cmd: its variables, aliases and program names.
import fs from "node:fs";

const ALIASES = {
  "Get-Content": "cat",
  "Get-ChildItem": "ls",
  "Remove-Item": "rm rmdir",
  "Copy-Item": "cp",
  "Move-Item": "mv",
  "Sort-Object": "sort",
  "Tee-Object": "tee",
};

/** PowerShell leaves these aliases out on Linux, where programs have their names. */
export const withWindowsAliases = (command) =>
  Object.entries(ALIASES)
    .flatMap(([cmdlet, names]) => names.split(" ").map((name) => `Set-Alias ${name} ${cmdlet}\n`))
    .join("") + command;

// Wine would put a backslash before each quote of an argument, so the line is typed at cmd's prompt instead.
// Wine's server stays on after the call, and would hold a pipe open: the output goes through a file.
const CMD = String.raw`
while case $1 in /[dsDS] | /[cC] | //c) ;; *) false ;; esac; do shift; done
export WINEPREFIX=/wine WINEDEBUG=-all WINEDLLOVERRIDES=mscoree,mshtml= TMPDIR=/wine
[ -f /wine/output ] || (cd /; wineserver -p; wine cmd /c exit) </dev/null >/dev/null 2>&1
printf '%s\r\n' 'set USERPROFILE=Z:\case\home' 'set HOMEDRIVE=Z:' 'set HOMEPATH=\case\home' 'set TEMP=Z:\tmp' 'set TMP=Z:\tmp' \
  "$(printf %s "$*" | sed 's,/case/home,Z:\\case\\home,g')" exit >/wine/input
wine cmd </wine/input >/wine/output 2>&1
cat /wine/output`;

function addProgram(names, script) {
  for (const name of names) fs.writeFileSync(`/windows/${name}`, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
}

export function dressAsWindows() {
  // PowerShell does not start for a user without a name.
  fs.writeFileSync("/etc/passwd", "dana:x:1000:1000::/case/home:/bin/bash\n");
  Object.assign(process.env, {
    PATH: `${process.env.PATH}:/opt/powershell/bin:/windows`,
    USERPROFILE: "/case/home",
    TEMP: "/tmp",
    POWERSHELL_TELEMETRY_OPTOUT: "1",
    // Its start-up cache would otherwise be made again for each call, among the user's files.
    XDG_CACHE_HOME: "/cache",
  });
  fs.mkdirSync("/windows");
  addProgram(["powershell", "powershell.exe"], 'exec pwsh "$@"');
  addProgram(["git.exe"], 'exec git "$@"');
  addProgram(["npm.cmd"], 'exec npm "$@"');
  if (!fs.existsSync("/opt/wine")) return;
  // Wine uses only a prefix that is the user's own.
  fs.mkdirSync("/wine/dosdevices", { recursive: true });
  for (const file of ["system.reg", "user.reg", "userdef.reg"]) fs.copyFileSync(`/opt/wine/${file}`, `/wine/${file}`);
  fs.writeFileSync("/wine/.update-timestamp", "disable\n");
  fs.symlinkSync("/opt/wine/drive_c", "/wine/drive_c");
  fs.symlinkSync("../drive_c", "/wine/dosdevices/c:");
  fs.symlinkSync("/", "/wine/dosdevices/z:");
  addProgram(["cmd", "cmd.exe"], CMD);
}
