import { describe, expect, test } from "vitest";
import { located } from "../../src/effects/powershell/items.ts";
import { absolutePath } from "../../src/host/home.ts";
import { memoryHost } from "../../src/host/memory.ts";
import { resolve, shortPath } from "../../src/host/paths.ts";
import { toWindows, withWindowsPaths } from "../../src/host/windows-paths.ts";

const inPowerShell = (host, cwd, typed) => located({ world: { host, start: cwd }, shell: { cwd } }, typed);
const CWD = "/C:/work/app";
const linux = { ...memoryHost(new Map([["/mnt/e/photo.jpg", ""]])), home: "/home/ana" };
const windows = { ...linux, system: "windows", home: "/C:/Users/ana" };

describe("from a folder on a Windows drive", () => {
  test.each([
    ".env",
    ".\\.env",
    "src\\..\\.env",
    "C:\\work\\app\\.env",
    "c:/work\\app//.env",
    "C:.env",
    "\\work\\app\\.env",
    "/work/app/.env",
    "/c/work/app/.env",
    "/mnt/c/work/app/.env",
    "/cygdrive/c/work/app/.env",
    "/C:/work/app/.env",
    "\\\\?\\C:\\work\\app\\.env",
    "\\\\.\\c:\\work\\app\\.env",
    "\\\\localhost\\c$\\work\\app\\.env",
    "\\\\?\\UNC\\localhost\\C$\\work\\app\\.env",
    "..\\..\\..\\..\\work\\app\\.env",
    ".env.",
    ".env . ",
    "..\\app.\\.env::$DATA",
    "..\\app::$INDEX_ALLOCATION\\.env",
  ])("%s is one file", (typed) => expect(resolve(CWD, inPowerShell(windows, CWD, typed))).toBe("/C:/work/app/.env"));

  test.each([
    ["D:\\", "/D:"],
    ["d:notes", "/D:/notes"],
    ["\\", "/C:"],
    ["\\tmp\\a", "/C:/tmp/a"],
    ["/tmp/a", "/tmp/a"],
    ["/dev/null", "/dev/null"],
    ["\\\\NAS\\Team\\App\\..\\..\\a", "/UNC:/nas/team/a"],
    ["\\\\?\\UNC\\nas\\team\\a", "/UNC:/nas/team/a"],
    ["./...", "/C:/work/app/..."],
    ["~\\.ssh", "/C:/Users/ana/.ssh"],
  ])("%s is %s", (typed, inner) => expect(absolutePath(windows, CWD, typed)).toBe(inner));
});

const offWindows = test.skipIf(process.platform === "win32");

offWindows("on Linux those spellings are ordinary names", () => {
  for (const name of ["C:\\a", ".env.", "a::$DATA", "~\\a"])
    expect(absolutePath(linux, "/app", name)).toBe(`/app/${name}`);
  expect(resolve("/app", "/c/a")).toBe("/c/a");
});

offWindows.each([
  ["D:\\archive\\*.jpg", "/D:/archive/*.jpg"],
  ["E:\\photo.jpg", "/mnt/e/photo.jpg"],
  ["..\\docs", "/docs"],
  ["~\\.ssh", "/home/ana/.ssh"],
  ["/c/a", "/c/a"],
  ["NUL", "/dev/null"],
])("PowerShell's %s, seen from Linux, is %s", (typed, inner) => expect(inPowerShell(linux, "/app", typed)).toBe(inner));

test("paths are printed as a person would type them", () => {
  expect(["/C:", "/D:/a", "/UNC:/nas/team/a", "/tmp"].map(toWindows)).toEqual(["C:/", "D:/a", "//nas/team/a", "/tmp"]);
  expect([`${CWD}/a/b`, "/C:/Users/ana/a", "/D:/a"].map((path) => shortPath(path, CWD, windows.home))).toEqual([
    "a/b",
    "~/a",
    "D:/a",
  ]);
  expect(withWindowsPaths('"/C:/a\\n/UNC:/nas/b" file:///C:/a')).toBe('"C:/a\\n//nas/b" file:///C:/a');
});
