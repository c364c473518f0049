import { defineCheck } from "../check.ts";
import { policyWith } from "../examples.ts";
import { policiesOf } from "./project-policy.ts";

export const policyInvalid = defineCheck({
  code: "policy-invalid",
  severity: "error",
  what: "cerrojo.toml is not TOML, or has a key or a value that the format does not define.",
  why: "The guard does not guess what a broken rule meant. Until the file is repaired, it lets the agent do nothing but read.",
  fix: "Correct the line. docs/policy.md lists every key.",
  find: (project) =>
    policiesOf(project)
      .flatMap(({ errors }) => errors ?? [])
      .map(({ at, message, isInComposition }) => ({
        at,
        message,
        fix: isInComposition
          ? "correct that, and run `cerrojo sync`. Until then, the last good policy applies."
          : "correct this line. Until then, the guard lets the agent do nothing but read.",
      })),
  fires: {
    "a misspelt effect": policyWith('deny = [{ effect = "pussh" }]'),
    "a field of another effect": policyWith('deny = [{ effect = "read", force = true }]'),
    "a string that is never closed": policyWith('because = "It breaks'),
    "in a subfolder": { "packages/api/cerrojo.toml": "version = " },
    "a parent that is not pinned": { "cerrojo.toml": 'version = 1\nextends = ["npm:@acme/agent-policy"]\n' },
  },
  quiet: {
    "a sound policy": policyWith('deny = [{ effect = "push", force = true }]'),
    "a byte order mark and CRLF": { "cerrojo.toml": '\uFEFFversion = 1\r\nmode = "watch"\r\n' },
    "a sample for a test": { "test/fixtures/broken/cerrojo.toml": "version = " },
    "no policy": { "README.md": "# Orders" },
  },
});
