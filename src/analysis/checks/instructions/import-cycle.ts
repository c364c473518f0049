import { groupsOf } from "../../../syntax/formats/groups.ts";
import { type Claim, defineCheck } from "../check.ts";
import { writtenImports } from "./written-imports.ts";

export const importCycle = defineCheck({
  code: "import-cycle",
  severity: "warning",
  what: "A chain of imports leads back to a file in it.",
  why: "Claude Code loads each file once, so the last import adds nothing. It often means that each file expects the other to hold the instructions.",
  fix: "Remove the import that leads back.",
  find(project) {
    const byFile = groupsOf(writtenImports(project), ({ file }) => file.path);
    const importsOf = new Map(byFile.map((imports) => [imports[0].file.path, imports]));
    const claims: Claim[] = [];
    const visited = new Set<string>();
    function visit(file: string, trail: readonly string[]): void {
      // The client stops long before this depth.
      if (visited.has(file) || trail.length > 16) return;
      visited.add(file);
      for (const { path, line, written } of importsOf.get(file) ?? []) {
        const next = project.host.realPath(path) ?? path;
        if (!trail.includes(next)) visit(next, [...trail, next]);
        else {
          const cycle = [...trail.slice(trail.indexOf(next)), next].map(project.show).join(" → ");
          const message = `\`@${written}\` adds nothing, because the imports form a cycle: ${cycle}.`;
          claims.push({ at: { file, line }, message, fix: "remove this import, or its `@`." });
        }
      }
    }
    for (const file of importsOf.keys()) visit(file, [file]);
    return claims;
  },
  fires: {
    "two files": { "CLAUDE.md": "@a.md", "a.md": "@b.md", "b.md": "@a.md" },
    itself: { "CLAUDE.md": "@CLAUDE.md" },
  },
  quiet: { "two routes to one file": { "CLAUDE.md": "@a.md @b.md", "a.md": "@b.md", "b.md": "B" } },
});
