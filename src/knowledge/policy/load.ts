import { committedText } from "../../host/git-facts.ts";
import { type Host, type Repository, readText } from "../../host/host.ts";
import { ancestors, join } from "../../host/paths.ts";
import { UserError } from "../../host/user-error.ts";
import { startOf } from "../../syntax/formats/place.ts";
import { compose } from "./compose.ts";
import { GUARD_FOLDER } from "./installed-files.ts";
import { parseLayer } from "./layer.ts";
import { pinFileOf } from "./pin.ts";
import { type LoadedPolicy, POLICY_FILE, type Policy, type PolicyError } from "./policy.ts";

/**
 * The effective policy: the text's own rules, with those of its packs and of the policies that it extends.
 * `file` is the absolute path that the text has, or would have. `pinText` is asked only if it extends something.
 */
export function parsePolicy(text: string, file: string, pinText?: () => string | undefined): LoadedPolicy {
  const { layer, errors } = parseLayer(text, (line) => ({ file, line }));
  return layer ? compose(layer, file, pinText) : { errors };
}

/** The policy that `file` would be if it held `text`. */
export const draftedPolicy = (host: Host, file: string, text: string): LoadedPolicy =>
  parsePolicy(text, file, () => readText(host, pinFileOf(file)));

/** The policy and its pin as a commit has them. Undefined where it has no such file. */
export function committedPolicy(repository: Repository, file: string, commit?: string): LoadedPolicy | undefined {
  const text = committedText(repository, file, commit);
  if (text === undefined) return undefined;
  return parsePolicy(text, file, () => committedText(repository, pinFileOf(file), commit));
}

/** Every policy file in `folder` and above it, nearest first. A link that leads nowhere is a broken policy. */
export function policyFiles(host: Host, folder: string): string[] {
  const holds = (above: string): boolean =>
    host.stat(join(above, POLICY_FILE)) !== undefined ||
    (host.stat(join(above, GUARD_FOLDER)) !== undefined && host.linkTarget(join(above, POLICY_FILE)) !== undefined);
  return ancestors(folder)
    .filter(holds)
    .map((above) => join(above, POLICY_FILE));
}

export function readPolicy(host: Host, file: string): LoadedPolicy {
  const content = host.read(file);
  if ("text" in content) return draftedPolicy(host, file, content.text);
  const message = `The policy cannot be read (${content.problem.replaceAll("-", " ")}).`;
  return { errors: [{ at: startOf(file), message }] };
}

/** The nearest policy in `folder` or above it. Undefined where there is none. */
export function loadPolicy(host: Host, folder: string): LoadedPolicy | undefined {
  const [file] = policyFiles(host, folder);
  return file === undefined ? undefined : readPolicy(host, file);
}

export const describeErrors = (errors: readonly PolicyError[]): string =>
  errors.map(({ at, message }) => `${at.file}:${at.line}: ${message}`).join("\n");

/** For a command that cannot work without a sound policy. */
export function requirePolicy(host: Host, folder: string): Policy {
  const loaded = loadPolicy(host, folder);
  if (!loaded) throw new UserError(`There is no ${POLICY_FILE} in ${folder} or above it. \`cerrojo init\` writes one.`);
  if (loaded.errors) throw new UserError(describeErrors(loaded.errors));
  return loaded.policy;
}
