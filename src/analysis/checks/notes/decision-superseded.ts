import { defineCheck } from "../check.ts";
import { citationsOf } from "./citations.ts";
import { policyCiting } from "./decision-missing.ts";
import { notesOf } from "./library.ts";

/** The rule may rely on the part of the decision that still stands. */
const STANDS_IN_PART =
  /\b(?:in part|partly|partially|parcialmente|en parte)\b|\b(?:accepted|aceptad[ao])\b.*super[sc]eded/i;

const RECORDS = {
  "docs/adr/0001-redis.md": "# 1. Redis\n\n## Status\n\nSuperseded by [2. SQS](0002-sqs.md)\n",
  "docs/adr/0002-sqs.md": "# 2. SQS\n\n## Status\n\nAccepted\n",
};

export const decisionSuperseded = defineCheck({
  code: "decision-superseded",
  severity: "warning",
  what: "A rule cites a decision that a later one has superseded.",
  why: "The agent keeps following a rule whose reason may no longer hold.",
  fix: "Read the later decision. Cite it if the rule still stands, and remove the rule if not.",
  *find(project) {
    for (const { at, by, reference, note, beside } of citationsOf(project)) {
      const { links } = notesOf(project);
      if (!note || links.status(note) !== "superseded") continue;
      const later = links.currentFirst([note]).filter((other) => other !== note);
      if (later.some((other) => beside.includes(other))) continue;
      const next = later[0] && project.show(later[0].file);
      yield {
        at,
        severity: STANDS_IN_PART.test(note.body.slice(0, 2000)) ? "info" : undefined,
        cause: note.file,
        message: `${by} cites ${reference}, which ${next ? `${next} supersedes` : "is superseded"}, so the reason for the rule may no longer hold.`,
        fix: `cite ${next ?? "the later decision"} if the rule still stands, or remove the rule.`,
      };
    }
  },
  fires: {
    "in the policy": { ...RECORDS, "cerrojo.toml": policyCiting("docs/adr/0001-redis.md") },
    "by number": { ...RECORDS, "AGENTS.md": "Queue jobs in Redis (ADR-0001).\n" },
    "in part, as info": {
      ...RECORDS,
      "docs/adr/0001-redis.md": "# 1. Redis\n\n## Status\n\nAccepted (its limits are superseded by [2](0002-sqs.md))\n",
      "AGENTS.md": "Queue jobs in Redis (ADR-0001).\n",
    },
    "by link": { ...RECORDS, "AGENTS.md": "Queue jobs in Redis ([why](docs/adr/0001-redis.md)).\n" },
  },
  quiet: {
    current: { ...RECORDS, "AGENTS.md": "Queue jobs in SQS (ADR-0002).\n" },
    "a template's empty field": {
      "docs/adr/0001-a.md": "# 1. A\n\n## Status\n\nAccepted\n\nSuperseded by: N/A\n",
      "docs/adr/0002-b.md": "# 2. B\n\n## Status\n\nAccepted\n\n**Superseded by:** —\n",
      "AGENTS.md": "Use queues (ADR-0001, ADR-0002).\n",
    },
    "called superseded": { ...RECORDS, "AGENTS.md": "- ADR-0001: the first queue, now superseded\n" },
    "said to stand": { ...RECORDS, "AGENTS.md": "Retry jobs thrice (ADR-0001 still holds here).\n" },
    "named with its successor": { ...RECORDS, "AGENTS.md": "Use SQS: ADR-0002 replaced ADR-0001.\n" },
  },
});
