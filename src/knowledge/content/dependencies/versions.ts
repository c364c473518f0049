/** A version or range that a file of the repository gives to a language, a dependency or the project itself. */
export interface Declared {
  readonly name: string;
  readonly range: string;
  /** From the root. */
  readonly file: string;
  readonly isOwn?: boolean;
}

/**
 * A pattern whose groups are `name`, and `range`, `floor` (the oldest release that works) or `list` (several releases).
 * Where the file does not name the thing, the name comes before the pattern.
 */
type Declaration = RegExp | readonly [name: string, pattern: RegExp];

const PYTHON_PACKAGE = /^[ \t]*(?:dependencies = \[)?"?(?<name>[\w.-]+)(?:\[[\w,]+\])? ?[=>~]= ?(?<range>\d[\d.]*)/gm;
const PYTHON_FLOOR = /(?:^requires-python|\bpython_requires|^python) ?= ?["']?(?:>= ?|\^)(?<floor>\d[\d.]*)/gm;
const ONLY_A_VERSION = /^\s*(?:v|[a-z]+-)?(?<range>\d[\d.]*)/g;

/** What each kind of file declares. The dependencies of a package.json are read as JSON, and are not here. */
const READERS: readonly (readonly [file: RegExp, ...Declaration[]])[] = [
  // Files of version managers and containers.
  [/\.(?:nvmrc|node-version)$/, ["node", ONLY_A_VERSION]],
  [/\.python-version$/, ["python", ONLY_A_VERSION]],
  [/\.ruby-version$/, ["ruby", ONLY_A_VERSION]],
  [/\.java-version$/, ["java", ONLY_A_VERSION]],
  [/\.bun-version$/, ["bun", ONLY_A_VERSION]],
  [/\.terraform-version$/, ["terraform", ONLY_A_VERSION]],
  [/\.bazelversion$/, ["bazel", ONLY_A_VERSION]],
  [/\.fvmrc$/, /"(?<name>flutter)": ?"(?<range>\d[\d.]*)/g],
  [
    /(?:\.tool-versions|\.?mise\.toml|\.sdkmanrc)$/,
    /^(?!min_)(?<name>\w+)(?: = "| +|=)(?:[a-z]+-)?(?<range>\d[\d.]*)/gm,
  ],
  [/(?:docker-)?compose\.ya?ml$/, /^[ \t]+image: ["']?(?<name>(?!node:|python:)[\w-]+):(?<range>\d[\d.]*)/gm],
  [/Dockerfile$/, /^FROM (?<name>(?!node:|python:|ruby:|php:|rust:)[\w-]+):(?<range>\d[\d.]*)/gm],
  [
    /package\.json$/,
    /"engines": ?\{[^}]*"(?<name>node)": ?"(?<range>>= ?\d[\d.]*|\^?\d[\d.]*x?)"/g,
    /"volta": ?\{[^}]*"(?<name>node)": ?"(?<range>\d[\d.]*)"/g,
    /"packageManager": ?"(?<name>\w+)@(?<range>\d[\d.]*)/g,
  ],
  [
    /go\.mod$/,
    /^(?<name>go) (?<range>\d[\d.]*)/gm,
    /^toolchain (?<name>go)(?<range>\d[\d.]*)/gm,
    /^(?:require |\t)\S*?(?<name>[\w.-]+)(?:\/v\d+)? v(?<range>[1-9][\d.]*|0\.[1-9][\d.]*)\s*$/gm,
  ],
  [
    /pyproject\.toml$/,
    ["python", PYTHON_FLOOR],
    PYTHON_PACKAGE,
    /^(?!python )(?<name>[\w-]+) = (?:\{ ?version = )?"(?<range>[\^~]\d[\d.]*)"/gm,
  ],
  [/setup\.(?:py|cfg)$/, ["python", PYTHON_FLOOR]],
  [/requirements\.txt$/, PYTHON_PACKAGE],
  [
    /Gemfile$/,
    /^ *gem ["'](?<name>[\w-]+)["'], ["'](?:~> ?)?(?<range>\d[\d.]*)/gm,
    /^(?<name>ruby) ["'](?:~> ?)?(?<range>\d[\d.]*)/gm,
  ],
  [/Gemfile\.lock$/, /^ {4}(?<name>[\w-]+) \((?<range>\d[\d.]*)/gm],
  [/[^/]+\.gemspec$/, /required_(?<name>ruby)_version ?= ?[^\n]{0,30}>= ?(?<floor>\d[\d.]*)/g],
  [
    /composer\.json$/,
    /"(?<name>php)": ?"(?:\^|>= ?)(?<floor>\d[\d.]*)"/g,
    /"(?<name>[\w-]+\/[\w-]+)": ?"(?<range>[\^~]?\d[^"]*)"/g,
    // Prose names a framework by its vendor, and any other package without it.
    /"(?<name>laravel|symfony|drupal)\/(?:framework|framework-bundle|core|core-recommended)": ?"(?<range>[^"]+)"/g,
    /"[\w-]+\/(?!framework"|laravel")(?<name>[\w-]+)": ?"(?<range>[\^~]\d[\d.]*)"/g,
  ],
  [
    /pom\.xml$/,
    ["spring boot", /spring-boot-starter-parent<\/artifactId>\s*<version>(?<range>\d[\d.]*)/g],
    ["java", /<(?:maven\.compiler\.(?:release|source|target)|release)>(?:1\.)?(?<range>\d+)</g],
    /<(?<name>[\w-]+)\.version>(?<range>\d[\d.]*)/g,
  ],
  [
    /build\.gradle(?:\.kts)?$/,
    /\b(?<name>kotlin)(?:\("\w+"\)|\.\w+['"]\)?) version ['"](?<range>\d[\d.]*)/g,
    ["spring boot", /org\.springframework\.boot['"]\)? version ['"](?<range>\d[\d.]*)/g],
    [
      "java",
      /(?:JavaLanguageVersion\.of\(|jvmToolchain\(|sourceCompatibility(?: =)? (?:JavaVersion\.VERSION_|['"])?)(?:1[._])?(?<range>\d+)/g,
    ],
  ],
  [/gradle-wrapper\.properties$/, /\/(?<name>gradle)-(?<range>\d[\d.]*)/g],
  [/build\.sbt$/, /\b(?<name>scala)Version *:= *"(?<range>\d[\d.]*)/g],
  [
    /(?:Cargo|libs\.versions)\.toml$/,
    /^(?!version|rust-)(?<name>[\w-]+) = (?:\{ version = )?"=?(?<range>\d+\.[\d.]*)"/gm,
  ],
  [/Cargo\.toml$/, /^(?<name>rust)-version *= *"(?<floor>\d[\d.]*)"/gm],
  [/rust-toolchain(?:\.toml)?$/, ["rust", /^(?:channel = ")?(?<range>\d[\d.]*)/gm]],
  [
    /[^/]+\.(?:[cf]sproj|props)$/,
    /Include="(?<name>[\w.]+)" Version="(?<range>\d[\d.]*)"/g,
    [".net", /<TargetFrameworks?(?: [^>]*)?>(?<list>[^<]*)</g],
    ["c#", /<LangVersion>(?<range>\d[\d.]*)/g],
  ],
  [/global\.json$/, [".net", /"sdk": ?\{[^}]*"version": ?"(?<range>\d[\d.]*)/g]],
  [
    // A large project has thousands, and sets its standard near the top.
    /(?<!\/[^/]+\/)CMakeLists\.txt$/,
    ["c++", /(?:CXX_STANDARD +|\bcxx_std_)(?<range>[12]\d)\b/g],
    /^(?<name>cmake)_minimum_required ?\( ?VERSION (?<floor>\d+\.\d+)/gim,
  ],
  [/(?<!\/[^/]+\/)meson\.build$/, ["c++", /cpp_std=(?:c|gnu)\+\+(?<range>[12]\d)\b/g]],
  [
    /Package\.swift$/,
    /^\/\/ ?(?<name>swift)-tools-version: ?(?<floor>\d[\d.]*)/g,
    /\.(?<name>iOS|macOS)\((?:\.v|")(?<floor>\d[\d.]*)/g,
  ],
  [
    /pubspec\.yaml$/,
    /^ {2}(?<name>\w+): (?<range>\^?\d[\d.]*)/gm,
    ["dart", /^ {2}sdk: ["']?(?:\^|>= ?)(?<floor>\d[\d.]*)/gm],
  ],
  [/mix\.exs$/, /\b(?<name>elixir): "(?:~>|>=) ?(?<floor>\d[\d.]*)/g],
  [/mix\.lock$/, /\{:hex, :(?<name>\w+), "(?<range>\d[\d.]*)/g],
  [/build\.zig\.zon$/, /\.minimum_(?<name>zig)_version = "(?<floor>\d[\d.]*)/g],
  [/(?:versions|main|terraform|providers)\.tf$/, ["terraform", /required_version *= *"(?:~>|>=) ?(?<floor>\d[\d.]*)/g]],
];
export const OWN_MANIFEST =
  /^(?:package\.json|pyproject\.toml|Cargo\.toml|pubspec\.yaml|composer\.json|Directory\.Build\.props|VERSION)$/;
const ownField = (field: string): RegExp =>
  new RegExp(`(?:^[ \\t]{0,4}"${field}":|^${field} ?[=:]|<${field}>) ?"?([\\w@/.-]+)`, "im");

/** Prose names these otherwise than their manifests do. */
const PACKAGE_NAMES: Readonly<Record<string, string>> = {
  angular: "@angular/core",
  "asp.net core": ".net",
  dotnet: ".net",
  jdk: "java",
  msrv: "rust",
  net: ".net",
  ".net core": ".net",
  nestjs: "@nestjs/core",
  nextjs: "next",
  nodejs: "node",
  openjdk: "java",
  postgresql: "postgres",
  playwright: "@playwright/test",
  "rust-version": "rust",
  tailwind: "tailwindcss",
  "tanstack query": "@tanstack/react-query",
};

/** The same for "Tailwind CSS", "tailwindcss", "Next.js" and "next". */
export function packageKey(name: string): string {
  // A Go module goes by the last part of its path.
  const lower = name.toLowerCase().replace(/^\w+\.\w+\/(?:.*\/)?(?!v\d+$)([^/]+)(?:\/v\d+)?$/, "$1");
  return (Object.hasOwn(PACKAGE_NAMES, lower) ? (PACKAGE_NAMES[lower] ?? "") : lower).replace(/\.js$|[ _-]/g, "");
}

export function ownVersionIn(file: string, text: string): Declared | undefined {
  // A file called VERSION holds nothing but the number.
  const fields = text.replace(/^(?=\d)/, "version = ");
  const [name = "", range = ""] = ["name", "version"].map((field) => ownField(field).exec(fields)?.[1]);
  return /^\d+\.\d+\.\d+/.test(range) ? { name: name.replace(/.*\//, ""), range, file, isOwn: true } : undefined;
}

export const VERSION_FILE = new RegExp(`(?:^|/)(?:${READERS.map(([file]) => file.source).join("|")})`);

function declaredBy(declaration: Declaration, file: string, text: string): Declared[] {
  const [given, pattern] = declaration instanceof RegExp ? ["", declaration] : declaration;
  return [...text.matchAll(pattern)].flatMap(({ groups: { name = given, range, floor, list } = {} }) => {
    const ranges = list === undefined ? [range ?? `>=${floor}`] : (list.match(/(?<=\bnet)\d+\.\d/g) ?? []);
    return ranges.map((one) => ({ name, range: one, file }));
  });
}

export const versionsIn = (file: string, text: string): Declared[] =>
  READERS.filter(([kind]) => kind.test(file)).flatMap(([, ...declarations]) =>
    declarations.flatMap((declaration) => declaredBy(declaration, file, text)),
  );
