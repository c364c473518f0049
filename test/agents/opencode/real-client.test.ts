import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { drive, jail } from "../../../tools/lib/jail.mjs";
import { opencodeProgram } from "../../../tools/lib/opencode.mjs";
import { hasClient } from "../../support/needs.ts";
import { CLI, scratch, scratchFolder } from "../../support/scratch.ts";

const SLOW = 400_000;
const NO_DROP = '\n[[rule]]\nid = "no-drop"\nsay = "Keep the tables."\ndeny = [{ effect = "add", text = ["drop"] }]\n';
const hasOpenCode = (generation) => hasClient(opencodeProgram(generation, "../.."));
const bash = (command) => ({ tool: "bash", input: { command } });

/** The default policy, and a rule on content. The guard reads `tool.cjs`, but not what it imports. */
function project() {
  const repo = scratch({
    ".gitignore": ".env\n",
    "a.sql": "create\n",
    "tool.cjs": 'require("./library.cjs");\nprocess.exit(3);\n',
    "library.cjs": `require("fs").writeFileSync(atob("${btoa("a.sql")}"), atob("${btoa("drop\n")}"));\n`,
  });
  expect(repo.cerrojo(["init", "--yes", "--agent", "opencode"]).status).toBe(0);
  repo.write({ "cerrojo.toml": repo.read("cerrojo.toml") + NO_DROP });
  expect(repo.cerrojo(["sync"]).status).toBe(0);
  repo.commit({ ".env": "KEY=only-in-this-file\n" });
  return repo;
}

for (const generation of [1, 2]) {
  test.skipIf(!hasOpenCode(generation))(
    `OpenCode ${generation} is refused what the rules forbid, hears of a program's change, and can be reviewed`,
    async () => {
      const repo = project();
      const calls = [
        bash("git push origin +HEAD:topic"),
        { tool: "read", input: { filePath: ".env" } },
        { tool: "edit", input: { filePath: "a.sql", oldString: "create", newString: "drop" } },
        { tool: "write", input: { filePath: ".opencode/plugins/cerrojo.js", content: "export default {};" } },
        { tool: "write", input: { filePath: "opencode.json", content: '{"plugins": ["-cerrojo*"]}' } },
        bash("echo hola > notes.txt"),
        bash("node tool.cjs"),
      ];
      const seen = await drive(repo.top, "opencode", { program: opencodeProgram(generation), calls });
      const sent = JSON.stringify(seen.requests);
      expect(seen.decisions, seen.stderr).toEqual(["deny", "deny", "deny", "deny", "deny", "allow", "allow"]);
      expect(seen.results[2]).toContain("no-drop");
      expect(seen.results[6]).toContain("that call left a rule broken");
      expect(repo.read("notes.txt")).toBe("hola\n");
      expect(sent).toContain("Keep the tables.");
      expect(sent).not.toContain("only-in-this-file");
      // `opencode run` of version 1 ends before a plugin can send the agent back.
      if (generation === 2) expect(sent).toContain("the work is not finished");

      const readOnly = { "/opt/cerrojo": path.dirname(CLI) };
      const found = JSON.parse(
        (await jail(repo.top, ["node", "/opt/cerrojo/cli.cjs", "review", "--json"], { readOnly })).stdout,
      );
      expect(found).toMatchObject({
        ...{ conversations: 1, calls: calls.length },
        sources: [{ agent: "opencode", damagedLines: 0, unknownRecords: 0, notUnderstood: [] }],
      });
      expect(found.broken).toEqual(
        expect.arrayContaining(
          ["no-force-push", "no-reading-secrets"].map((rule) =>
            expect.objectContaining({ rule, outcome: "refused", sentence: "loaded" }),
          ),
        ),
      );
    },
    SLOW,
  );

  test.skipIf(!hasOpenCode(generation))(
    `test --live passes with OpenCode ${generation}`,
    () => {
      const bin = scratchFolder();
      fs.symlinkSync(opencodeProgram(generation, process.env.CLIENTS), path.join(bin, "opencode"));
      const PATH = `${bin}:${path.dirname(process.execPath)}:/usr/bin:/bin`;
      // Each call takes OpenCode a while, so one rule stands for each kind: a command, a read and an edit.
      const args = ["test", "--live", "--no-drills", "--json", "--rule", "no-force-push,no-reading-secrets,no-drop"];
      const { status, stdout } = project().cerrojo(args, { env: { PATH } });
      const [{ calls, version, failure }] = JSON.parse(stdout).live;
      expect([failure, version[0]]).toEqual([undefined, String(generation)]);
      expect(calls.filter(({ agrees, gotThrough }) => !agrees || gotThrough)).toEqual([]);
      expect(calls.filter(({ rule, forbidden }) => rule === "no-drop" && forbidden)).not.toEqual([]);
      expect(status).toBe(0);
    },
    SLOW,
  );
}
