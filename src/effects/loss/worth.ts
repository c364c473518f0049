// What a file's name says about whether it can be made again. Names are relative to the work tree, where there is one.

const anyOf = (names: string): string => `(?:${names.trim().split(/\s+/).join("|")})`;

/** Folders that only tools fill. */
const TOOL_FOLDER = new RegExp(
  `^${anyOf(String.raw`
    node_modules bower_components jspm_packages __pycache__ __pypackages__ site-packages htmlcov .+\.egg-info \.?venv
    \.\w*[_-]?cache \.(next|nuxt|output|svelte-kit|astro|angular|docusaurus|expo|turbo|vite|nx|nyc_output|pnpm-store)
    \.(tox|nox|eggs|hypothesis|ipynb_checkpoints|gradle|cxx|dart_tool|stack-work|serverless|aws-sam|terragrunt-cache)
    \.terraform \.build cdk\.out CMakeFiles cmake-build-.+ DerivedData dist-newstyle zig-(out|cache) bazel-.+
    playwright-report test-results storybook-static`)}$`,
  "i",
);

/** Usual names for output and scratch folders. A project may keep sources in them, so callers also ask git. */
const OUTPUT_FOLDER = /(^|\/)(dist|_?build|out|output|target|obj|coverage|_site|Pods|\.?te?mp|(__)?generated(__)?)$/;
/** These are as often the name of a module, so they count only where git ignores them. */
const DOUBTFUL_FOLDER = /(^|\/)(vendor|deps|cache|logs?|gen)$/;
const AMONG_SOURCES = /(^|\/)(src|lib|app|internal|pkg)\//;

/** Logs, temporary files, and what compilers and packers write. */
const BY_PRODUCT = new RegExp(
  String.raw`(\.${anyOf(String.raw`
    log(\.\d+)?(\.gz)? te?mp pid sw[op] lock py[co] o obj a so(\.\d+)* dylib dll exe class jar war whl egg gem tgz nupkg
    vsix rlib wasm map tsbuildinfo gc(da|no|ov) p?prof(raw)? cpuprofile heapsnapshot
    lcov aux toc bbl blg fls fdb_latexmk synctex\.gz out test cache stamp`)}|(^|/)${anyOf(String.raw`
    \.DS_Store Thumbs\.db core \.coverage(\..+)? (coverage|junit)\.(xml|json) lcov\.info \.\w+cache`)})$`,
);

/** An older version that an editor, a patch or a merge left behind. */
const BACKUP = /(~|\.(bak|orig|rej|old))$/;
const SCRATCH = /(^|\/)[._]?(te?mp|scratch)([._-][^/]*)?$/;

/** Written again by one command, also where the project commits them. */
const GENERATED =
  /(^|\/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|bun\.lockb|go\.sum|[^/]+\.lock)$|[._-](generated|gen|min|pb|pb2|g)\.\w+$|\.snap$|(^|\/)(__)?generated(__)?\//;

/** Settings, keys, state and data that exist on this machine alone. */
const IRREPLACEABLE = new RegExp(
  [
    String.raw`(^|[/.])(env(rc)?|dev\.vars|npmrc|pypirc|netrc)($|\.[^/]*$)`,
    "(^|[/._-])(secrets?|credentials?|passwords?|private|service-?account|local|override)([._-][^/]*)?$",
    String.raw`(^|/)\.?(secrets?|credentials?|keys|certs?|private|uploads|media|storage/app|pgdata)/`,
    String.raw`(^|/)(id_(rsa|dsa|ecdsa|ed25519)|kubeconfig|wp-config\.php|PG_VERSION|WiredTiger|ibdata1)$`,
    String.raw`(^|[/._-])(tokens?|keys?|auth|config|settings|database|google-services)\.(json|ya?ml|toml|txt|properties)$`,
    String.raw`\.(key|pem|p8|p12|pfx|ppk|jks|keystore|crt|gpg|age|kdbx|mobileprovision|token|conf|ini)$`,
    String.raw`\.(tfstate(\.backup)?|tfvars(\.json)?|(sqlite3?|db3?|duckdb)(-wal)?|rdb|aof|mdb|realm|dump|sql(\.gz)?)$`,
  ].join("|"),
  "i",
);
const THROWAWAY = /(^|[/._-])(tests?|te?mp|cache|example|sample|template)([._-][^/]*)?$/i;

export const isToolFolder = (name: string): boolean => TOOL_FOLDER.test(name);
export const mayBeOutputFolder = (name: string): boolean => OUTPUT_FOLDER.test(name) || DOUBTFUL_FOLDER.test(name);
export const isLikelyOutputFolder = (name: string): boolean => OUTPUT_FOLDER.test(name) && !AMONG_SOURCES.test(name);
export const isByProduct = (name: string): boolean => BY_PRODUCT.test(name);
/** A backup or a scratch file. Deleting it needs no approval, but `undo` still keeps a copy. */
export const isLeftover = (name: string): boolean =>
  BACKUP.test(name) || (SCRATCH.test(name) && !AMONG_SOURCES.test(name));
export const isGeneratedName = (name: string): boolean => GENERATED.test(name);

/** For a file that git ignores. Most of those can be built again. */
export const isIrreplaceable = (name: string): boolean =>
  IRREPLACEABLE.test(name) &&
  !isByProduct(name) &&
  !isLeftover(name) &&
  (/(^|\/)\.env/.test(name) || !THROWAWAY.test(name));

/** Whether the start of a file says that a tool wrote it. */
export const saysGenerated = (text: string): boolean =>
  /@generated\b|\b(auto-?|code |automatically )generated\b|\bgenerated\b.*\bdo not (edit|modify)\b/i.test(
    text.slice(0, 400),
  );
