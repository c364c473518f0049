import { expect, test } from "vitest";
import { openProject } from "../../src/analysis/checks/project.ts";
import { runChecks } from "../../src/analysis/checks/run.ts";
import { staleName } from "../../src/analysis/checks/stale/stale-name.ts";
import { defines } from "../../src/knowledge/content/definitions.ts";
import { scratch } from "../support/scratch.ts";

function warnings(...commits) {
  const repo = scratch(commits);
  const { findings, failures } = runChecks(openProject(repo.host(), repo.root), [staleName]);
  expect(failures).toEqual([]);
  return findings.filter(({ severity }) => severity === "warning");
}
const namesOf = (findings) => findings.map(({ message }) => message.split("`")[1]).sort();
const exporting = (names) => names.map((name) => `export function ${name}() {}\n`).join("");

test("a name is still in the code where .gitignore matches the tracked folder that has it", () => {
  const before = {
    "AGENTS.md": "Call `fareSum()`.\n",
    "cmd/fare/sum.ts": exporting(["fareSum"]),
    "cmd/fare/all.ts": "",
  };
  const moved = { "cmd/fare/sum.ts": "", "cmd/fare/all.ts": exporting(["fareSum"]) };
  expect(warnings(before, moved, { ".gitignore": "fare\n" })).toEqual([]);
  expect(namesOf(warnings(before, { "cmd/fare/sum.ts": "" }, { ".gitignore": "fare\n" }))).toEqual(["fareSum"]);
});

test.each([
  ["int Cart::fareSum() {"],
  ["typedef struct fare fareSum;"],
  ["typealias fareSum = Int"],
  ["model fareSum {"],
  ["  rpc fareSum(Trip) returns (Sum);"],
  ["    static int fareSum(int zones) {"],
  ["    var fareSum: Int"],
  ["  fareSum(zones: number): void;"],
  ["\tfareSum(zones int) (int, error)"],
  ["\tfareSum []int"],
  ["  fareSum INTEGER NOT NULL,"],
  ["  total as fareSum,"],
  ["function cart:fareSum(zones)"],
])("%s defines a name", (line) => {
  expect(defines(line, "fareSum")).toBe(true);
});

test.each([["\tfareSum(zones) // in cents"], ["  fareSum(zones);"], ['log("the model fareSum (old)")']])(
  "%s only uses one",
  (line) => {
    expect(defines(line, "fareSum")).toBe(false);
  },
);

test("a name alone on its line is an enum's member, except in languages that list imports so", () => {
  expect(["a.rs", "A.java", "a.ts", "a.py"].filter((path) => defines("    OnHold,", "OnHold", path))).toEqual([
    "a.rs",
    "A.java",
  ]);
});

test("brackets, marks and arrows do not hide a removed name", () => {
  const lines = {
    FareRule: "It returns `Result<T, FareRule>`.",
    ZoneMap: "It takes `list[ZoneMap]`.",
    audit_call: "Mark it with `#[audit_call]`.",
    FARE_TOKEN: "Send `$FARE_TOKEN` along.",
    readFare: "The order: `readFare->pay`.",
    addTax: "See [addTax](https://example.org/tax).",
    PriceTag: "The PriceTag component shows it.",
  };
  const names = Object.keys(lines);
  const page = Object.values(lines).join("\n\n");
  expect(namesOf(warnings({ "AGENTS.md": page, "a.ts": exporting(names) }, { "a.ts": "" }))).toEqual(names.sort());
});

test("a sentence that is as right without the name is no warning", () => {
  const lines = {
    hentPris: "Write English, since `hentPris()` is\nnot a name that callers can guess.",
    FAREDONE: "Never squeeze a member to\nmatch the wire (`FAREDONE`).",
    FakeClock: "A `FakeClock` reading proves little.",
    TabTitle: "See `TabTitle`/`TabIcon` for examples.",
    fareKit: "These helpers are allowed:\n\n- `fareKit`",
    addTax: "Prices go through `addTax()`.",
    NewTrip: "## Renames\n\n- `OldTrip` → `NewTrip`",
  };
  const before = { "AGENTS.md": Object.values(lines).join("\n\n"), "a.ts": exporting(Object.keys(lines)) };
  expect(namesOf(warnings(before, { "a.ts": "" }))).toEqual(["addTax"]);
});

test("a line that was rewritten to tell of the change is no warning", () => {
  const [before, after] = [
    "Call `findFares()`.\n\nEmit a `TripEvent`.\n\nAlso `addTax()`.",
    "Call `search()`, replacing `findFares()`.\n\nAll kinds of `TripEvent` collapse into one.\n\nAnd `addTax()`.",
  ];
  const code = exporting(["findFares", "TripEvent", "addTax"]);
  expect(namesOf(warnings({ "AGENTS.md": before, "a.ts": code }, { "AGENTS.md": after }, { "a.ts": "" }))).toHaveLength(
    3,
  );
  expect(namesOf(warnings({ "AGENTS.md": before, "a.ts": code }, { "a.ts": "" }, { "AGENTS.md": after }))).toEqual([
    "addTax",
  ]);
});

test("settings, and variables that the reader sets, need not stand in the code", () => {
  const before = {
    "AGENTS.md":
      "Set `review.backend`.\n\nRun `NO_BANNER=1 bin/serve.sh`.\n\n```sh\nexport HUB_KEY=1\npush env:HUB_KEY\n```",
    "a.py": 'config.get("review.backend")\ngetenv("HUB_KEY")\n',
    "flow.yml": "review:\n  backend: none\n",
    "bin/serve.sh": "export NO_BANNER=1\n",
    "b.sh": "export NO_BANNER=1\n",
  };
  expect(warnings(before, { "a.py": "", "bin/serve.sh": "serve\n" })).toEqual([]);
});

test("the names of a page that no code had are one finding, and none in the reference of a library", () => {
  const own = ["addTax", "addFee", "addTip", "addToll"];
  const list = (names) => names.map((name) => `- \`${name}()\`: a step\n`).join("");
  const page = `## Prices\n\n${list([...own, "addDuty"])}\n## Totals\n\n${list([...own, "addLevy"])}`;
  const found = warnings({ "AGENTS.md": page, "a.ts": exporting(own) });
  expect(namesOf(found)).toEqual(["addDuty", "addLevy"]);
  expect(found[0].group).toBe(found[1].group);
  const unused = list([..."ABCDEFGHIJ"].map((letter) => `drawShape${letter}`));
  expect(warnings({ "AGENTS.md": `${page}\n## Shapes\n\n${unused}`, "a.ts": exporting(own) })).toEqual([]);
});

test("an unrelated function of a rewritten file is not offered as the new name", () => {
  const filler = Array.from({ length: 20 }, (_, n) => `let v${n};\n`).join("");
  const before = { "AGENTS.md": "Call `drawHelpBar()`.", "a.ts": exporting(["drawHelpBar"]) + filler };
  expect(warnings(before, { "a.ts": exporting(["showNotice"]) })).toMatchObject([
    { fix: "remove the mention, or name what replaced it." },
  ]);
});
