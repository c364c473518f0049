import type { Host } from "../../../host/host.ts";
import { basename } from "../../../host/paths.ts";
import type { StockFacts } from "../../../knowledge/policy/stock.ts";
import { escapeGitignore, gitignoreMatcher } from "../../../syntax/formats/gitignore.ts";

/** Secret in every project that has them. */
const ALWAYS_SECRET = [
  "master.key",
  "**/config/credentials/*.key",
  ".dev.vars",
  "*.tfstate",
  "*.tfstate.backup",
  ".vault_pass*",
];
/** Rules out most of a large repository quickly: a path must hold the last plain part of one of the patterns. */
const MAY_BE_ALWAYS_SECRET = new RegExp(ALWAYS_SECRET.map((pattern) => pattern.match(/[^*]+/g)?.at(-1)).join("|"));
/** Secret where the team keeps them out of git. A committed one is a certificate or a test's fixture. */
const SECRET_IF_IGNORED = [
  ...[
    "*.key",
    "*.pem",
    "*.p12",
    "*.pfx",
    "*.jks",
    "*.keystore",
    "*.p8",
    "*.tfvars",
    "*.env",
    ".envrc",
    ".npmrc",
    "kubeconfig",
  ],
  ...["secrets.json", "secrets.yml", "secrets.yaml", "secrets.toml", "credentials.json", "*service-account*.json"],
  ...["serviceAccount*.json", "client_secret*.json", "key.properties", "local.settings.json", "wp-config.php"],
];
const MAX_PATTERNS = 40;

/** The project's own files of secrets, other than `.env`. Only their names are looked at. */
export function secretFiles(host: Host, root: string): StockFacts["secretFiles"] {
  const repository = host.repository(root);
  if (repository?.root !== root) return undefined;
  const listed = repository.git(["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"]);
  const ignored = (listed?.split("\0") ?? []).filter(
    (file) => /[^/]$/.test(file) && !/^\.env(\.|$)/.test(basename(file)),
  );
  const likely = [...ignored, ...(repository.files() ?? [])].filter((file) => MAY_BE_ALWAYS_SECRET.test(file));
  const present = likely.filter(gitignoreMatcher(ALWAYS_SECRET));
  const kept = ignored.filter(gitignoreMatcher(SECRET_IF_IGNORED)).filter((file) => !present.includes(file));
  const [example] = [...present, ...kept];
  const paths = [
    ...ALWAYS_SECRET.filter((pattern) => present.some(gitignoreMatcher([pattern]))),
    ...kept.slice(0, MAX_PATTERNS).map((file) => `/${escapeGitignore(file)}`),
  ];
  return example === undefined ? undefined : { paths, example };
}
