import { defineCheck } from "../check.ts";
import { citationsOf } from "./citations.ts";

export const policyCiting = (note: string): string =>
  `version = 1\n[[rule]]\nid = "a"\nsay = "Do it."\nnote = "${note}"\n`;

export const decisionMissing = defineCheck({
  code: "decision-missing",
  severity: "warning",
  what: "A rule of the policy cites a note or decision record that does not exist.",
  why: "A refusal sends the agent, and `cerrojo why` sends a person, to a reason that is not there.",
  fix: "Point `note` at the file, or record the reason with `cerrojo note add`.",
  find: (project) =>
    citationsOf(project)
      .filter(({ note, mustExist }) => mustExist && !note)
      .map(({ at, by, reference }) => ({
        at,
        message: `${by} cites ${reference}, which does not exist, so its refusals send the agent to a missing file.`,
        fix: "point `note` at the file, or record the reason with `cerrojo note add`.",
      })),
  fires: { "a deleted record": { "cerrojo.toml": policyCiting("docs/adr/0002-queues.md") } },
  quiet: {
    "by file": { "cerrojo.toml": policyCiting("docs/adr/0002-queues.md"), "docs/adr/0002-queues.md": "# 2. Queues" },
    "by number": { "cerrojo.toml": policyCiting("ADR-2"), "docs/adr/0002-queues.md": "# 2. Queues" },
    "another document": { "cerrojo.toml": policyCiting("SECURITY.md#keys"), "SECURITY.md": "# Keys" },
    "a web page": { "cerrojo.toml": policyCiting("https://example.com/incident") },
  },
});
