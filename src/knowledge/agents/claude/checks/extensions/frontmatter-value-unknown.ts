import { type Claim, defineCheck, sharedCause } from "../../../../../analysis/checks/check.ts";
import { skillWith, subagentWith } from "../../../../../analysis/checks/examples.ts";
import { nearestName } from "../../../../../syntax/formats/nearest.ts";
import { words } from "../../../shared/words.ts";
import { variable } from "../../context/environment.ts";
import { currentModeName, MODES } from "../../names.ts";
import { placeOfKey, subagentsAndSkills } from "./found.ts";

const ALIASES = words("inherit sonnet opus haiku fable best default opusplan");
/** All dated model ids up to the newest that we know. A later date may be a new model. */
const DATED_MODELS = words(`
  3-sonnet-20240229 3-opus-20240229 3-haiku-20240307 3-5-sonnet-20240620 3-5-sonnet-20241022 3-5-haiku-20241022
  3-7-sonnet-20250219 sonnet-4-20250514 opus-4-20250514 4-sonnet-20250514 4-opus-20250514 opus-4-1-20250805
  sonnet-4-5-20250929 haiku-4-5-20251001 opus-4-5-20251101`);
const LAST_DATE = "20251101";

function isNoModel(written: string): boolean {
  const model = written.toLowerCase().replace(/\[1m\]$/, "");
  if (ALIASES.includes(model) || /anthropic\.|^arn:|@\d|^\$/.test(model)) return false;
  const [, id, date] = /^claude-([a-z\d-]+?(?:-(\d{8}))?)$/.exec(model) ?? [];
  return !id || (date !== undefined && date <= LAST_DATE && !DATED_MODELS.includes(id));
}

export const frontmatterValueUnknown = defineCheck({
  code: "frontmatter-value-unknown",
  severity: "warning",
  what: "A subagent or skill names a `model` that does not exist, or a `permissionMode` that Claude Code does not apply.",
  why: "The file still loads. The model's name is sent as it is, so the request fails; the mode is ignored.",
  fix: "Use `inherit`, `sonnet`, `opus`, `haiku` or a full model identifier.",
  *find(project): Generator<Claim> {
    // A gateway has model names of its own.
    const hasGateway = variable(project.session, "ANTHROPIC_BASE_URL") !== undefined;
    for (const owner of subagentsAndSkills(project)) {
      const { model, permissionMode: mode } = owner.markdown.frontmatter.fields;
      if (typeof model === "string" && model.trim() !== "" && !hasGateway && isNoModel(model)) {
        const alias = ALIASES.find((name) => model.toLowerCase().includes(name)) ?? nearestName(model, ALIASES);
        yield {
          at: placeOfKey(project, owner, "model"),
          cause: "model",
          message: `\`${model}\` is not a model alias or a Claude model ID, so ${owner.name} fails when it calls the model.`,
          fix: alias ? `write \`model: ${alias}\`.` : "write `inherit`, `sonnet`, `opus` or `haiku`.",
        };
      }
      if ("kind" in owner || typeof mode !== "string") continue;
      const at = placeOfKey(project, owner, "permissionMode");
      if (mode === "bypassPermissions") {
        const message = `A project's subagent cannot choose \`bypassPermissions\`, so ${owner.name} runs in the session's mode.`;
        yield {
          at,
          ...sharedCause("bypass mode"),
          message,
          fix: "remove `permissionMode`, and allow what it needs in the settings.",
        };
      } else if (!MODES.includes(currentModeName(mode))) {
        const message = `Claude Code has no permission mode \`${mode}\`, so ${owner.name} runs in the session's mode.`;
        const nearest = nearestName(mode, MODES);
        yield {
          at,
          cause: "mode",
          message,
          fix: nearest ? `write \`${nearest}\`.` : "write `default`, `acceptEdits`, `dontAsk` or `plan`.",
        };
      }
    }
  },
  fires: {
    "a made-up alias": subagentWith("model: heavy"),
    "an invented date": subagentWith("model: claude-haiku-4-20250101"),
    "a dot in the version": skillWith("model: claude-sonnet-4.5"),
    bypass: subagentWith("permissionMode: bypassPermissions"),
    "a mode": subagentWith("permissionMode: accept-edits"),
  },
  quiet: {
    "an alias": subagentWith("model: Sonnet\npermissionMode: plan"),
    "a newer model": subagentWith("model: claude-opus-7-1"),
    Bedrock: subagentWith("model: us.anthropic.claude-sonnet-4-5-20250929-v1:0"),
  },
});
