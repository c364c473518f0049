import { cited } from "../../../host/history.ts";
import { type Claim, defineCheck, type ExampleFiles } from "../check.ts";
import type { Project } from "../project.ts";
import { definersOf } from "./names/code.ts";
import type { NameRemoval } from "./names/history.ts";
import { wordsOfName } from "./names/mentions.ts";
import { type MissingName, missingNames } from "./names/missing.ts";
import { lookalikeOf } from "./names/never-there.ts";
import { causedBy, placeOf } from "./paths/claim.ts";

/** In a file that was rewritten, two functions may have no more in common than their parameters. */
function likelyHeir(name: string, { renamedTo, removed, allRemoved }: NameRemoval): string | undefined {
  const [before, after] = [wordsOfName(name), wordsOfName(renamedTo ?? "")];
  const isAlike = 2 * before.filter((word) => after.includes(word)).length >= Math.max(before.length, after.length);
  return isAlike || allRemoved.length <= 10 + 3 * removed.length ? renamedTo : undefined;
}

function wordingOf(project: Project, missing: MissingName): Pick<Claim, "message" | "fix"> {
  const { name, written, home, removal, file, start } = missing;
  const dashes = file.markdown.text.endsWith("--", start) ? "--" : "";
  const subject = written === name ? `\`${dashes}${name}\`` : `\`${name}\`, in \`${written}\`,`;
  if (!removal) {
    const place = home ? `${home.path}, or anywhere else in the code` : "the code";
    const lookalike = lookalikeOf(project, name);
    const fix = lookalike
      ? `write \`${lookalike}\`, if that is the one meant.`
      : "correct the name, or remove the mention.";
    return { message: `${subject} is not in ${place}.`, fix };
  }
  const heir = likelyHeir(name, removal);
  const replaced = heir && `write \`${heir}\`, if that is what replaced it.`;
  if (missing.isGone) {
    return {
      message: `${subject} is no longer in the code: it left ${removal.file} in ${cited(removal)}.`,
      fix: replaced ?? "remove the mention, or name what replaced it.",
    };
  }
  const definers = definersOf(project, name);
  return {
    message: `\`${dashes}${written}\` left ${removal.file} in ${cited(removal)}, so the agent looks for it in the wrong file.`,
    fix:
      definers.length === 1
        ? `name ${definers[0]}, which defines it now.`
        : (replaced ?? "name the file that has it now."),
  };
}

function claimOf(project: Project, missing: MissingName): Claim {
  const { file, severity, removal } = missing;
  // The names of a page that no code ever had are mended in one reading of it.
  const cause = { cause: file.path, change: "review", ...causedBy(removal) };
  return { at: placeOf(missing), severity, ...cause, ...wordingOf(project, missing) };
}

const edited = (text: string, path: string, before: string, after: string, more: ExampleFiles = {}): ExampleFiles[] => [
  { "AGENTS.md": text, [path]: `${before}\n` },
  { [path]: `${after}\n`, ...more },
];
const afterRenaming = (text: string, more: ExampleFiles = {}): ExampleFiles[] =>
  edited(text, "src/cart.ts", "export function addTax(sum) {}", "export function withTax(sum) {}", more);
const afterMoving = (text: string, left = ""): ExampleFiles[] =>
  edited(text, "src/cart.ts", "export function addTax(sum) {}", left, {
    "src/tax.ts": "export function addTax(sum) {}\n",
  });

export const staleName = defineCheck({
  code: "stale-name",
  severity: "warning",
  what: "An instruction names a function, type, constant, module, configuration key, test or image that the code once had and has no more, or that is not in the file where the text puts it.",
  why: "The agent calls what does not exist, writes it again, or runs a filter that matches no test. Names of libraries, examples and things to be created are not reported. It warns where the project itself defined or read the name while the page had it, where the name left the file that the text gives, and where no code has a name that the page lists among the project's own, lists under a source file, or imports from the project's own module. An example, a sample of style, the record of a past bug, and a key that only a deleted file had are suggestions.",
  fix: "Write the present name or file, or remove the mention. Where one commit replaced the name, the finding gives the new one.",
  find: (project) => missingNames(project).map((missing) => claimOf(project, missing)),
  fires: {
    "a renamed function": afterRenaming("Prices go through `addTax()`."),
    "beside a prohibition of something else": afterRenaming("Don't round by hand; call `cart.addTax(sum)`."),
    "left only in a comment and a changelog": afterRenaming("Prices go through `addTax`.", {
      "src/main.ts": "// addTax used to be here\n",
      "CHANGELOG.md": "Renamed addTax.",
    }),
    "in bold": afterRenaming("- **addTax**: adds the tax"),
    "a call in a sample": edited("```rust\nlog::shout(text);\n```", "src/log.rs", "pub fn shout(text: &str) {}", ""),
    "a variable of the environment": edited("Set `SHOP_TOKEN`.", "a.py", 'getenv("SHOP_TOKEN")', 'getenv("API_KEY")'),
    "a key of plain words": edited("Set `mail.sender`.", "a.js", "send(mail.sender);", "send(mail.from);"),
    "a test filter": edited("```sh\ngo test -run TestRefunds\n```", "a_test.go", "func TestRefunds(t *T) {}", ""),
    "an image": edited(
      "It runs `ghcr.io/acme/shop-db`.",
      "compose.yml",
      "image: ghcr.io/acme/shop-db:1",
      "image: ghcr.io/acme/store:1",
    ),
    "moved to another file": afterMoving("Change `addTax` in `src/cart.ts`."),
    "defined elsewhere, and exported from the old file": afterMoving(
      "Use `addTax`. It is defined in `src/cart.ts`.",
      'export * from "./tax";',
    ),
    "never in its file": { "AGENTS.md": "Rates are `TAX_RATES` in `src/cart.ts`.", "src/cart.ts": "const RATES = [];" },
    "a place to edit": { "AGENTS.md": "1. `src/cart.ts`: add the new rate to `TAX_RATES`.", "src/cart.ts": "" },
    "one word more than a class of the project": {
      "AGENTS.md": "Imports run in `ImportDataJob`.",
      "import_job.rb": "class ImportJob\nend",
    },
  },
  quiet: {
    "the agent's tool, once in a hook": edited("Use `AskUserQuestion`.", "a.py", 'if tool == "AskUserQuestion":', ""),
    "a server's tool, and an inner function": edited("Call the `get_guide` tool.", "a.py", "  def get_guide():", ""),
    "what the page itself has the agent write": {
      "AGENTS.md": "```ts\nexport const TAX_RATES = [];\n```\n\nTo undo it, remove `TAX_RATES` from `src/cart.ts`.",
      "src/cart.ts": "",
    },
    "a sample in another language": afterRenaming("```go\naddTax(sum)\n```"),
    "a method that the language calls": edited("Mind `method_missing`.", "a.rb", "def method_missing(name)", ""),
    "a test helper's namesake": edited("Use the editor's `create_file` tool.", "tests/a.rb", "def create_file", ""),
    "a phrase in a command": edited('```sh\nkeys add --name "OpenShop key"\n```', "a.ts", "class OpenShop {}", ""),
    "a value for another program": edited("`tar --format gnu-long`", "a.js", 'run("tar", "--format", "gnu-long");', ""),
    "a browser's object": edited(
      "`navigator.clipboard` needs HTTPS.",
      "a.js",
      "navigator.clipboard.read();",
      "clipboard.read();",
    ),
    "a library's function that resembles ours": { "AGENTS.md": "Use `os.OpenInRoot`.", "a.go": "func OpenRoot() {}" },
    "a variable that a library reads": edited(
      "Set `OTEL_TRACES_SAMPLER`.",
      "a.py",
      'getenv("OTEL_TRACES_SAMPLER")',
      "",
    ),
    "a variable that the line sets": edited("- `STARTED_AT=$(date)`", "a.sh", "STARTED_AT=1", ""),
    "forbidden, and then explained": afterRenaming("Never call `addTax`. Calling `addTax` taxes twice."),
    "to be taken out": afterRenaming("Remove `addTax`."),
    "a sample's variable": edited("```js\nsend(userText);\n```", "a.js", "  const userText = ask();", ""),
    "a flag of another program": edited("`tar` gets `--no-same-owner`.", "a.js", 'run("tar", "--no-same-owner");', ""),
    "a key that a file may set": edited("`copyFiles` lives in `ci/app.yml`.", "ci/app.yml", "copyFiles: []", "", {
      "a.js": "use(config.copyFiles);",
    }),
    "moved, where no file is named": afterMoving("Prices go through `addTax()`."),
    "still exported from its file": afterMoving(
      "Import `addTax` from `src/cart.ts`.",
      'export { addTax } from "./tax";',
    ),
    "a method that a library's class has too": edited("Call `Cart.save()`.", "cart.py", "  def save(self):", "", {
      "main.py": "order.save()",
    }),
    "said to be gone": afterRenaming("`addTax` was removed."),
    forbidden: afterRenaming("Never call `addTax`."),
    "never in the code": { "AGENTS.md": "Prefer `useTransition` and `Promise.allSettled()`.", "src/cart.ts": "" },
    "to be added": { "AGENTS.md": "Add `TAX_RATES` in `src/cart.ts`.", "src/cart.ts": "" },
    "a flag that is now derived from a field": edited("Pass `--dry-run`.", "a.rs", 'arg("dry-run")', "dry_run: bool,"),
    "a sample's own name": afterRenaming("```ts\nfunction addTax() {}\naddTax();\n```"),
  },
});
