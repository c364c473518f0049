/** A version or range that a file of the repository gives to a language, a dependency or the project itself. */
export interface Declared {
  readonly name: string;
  readonly range: string;
  /** From the root. */
  readonly file: string;
  readonly isOwn?: boolean;
}

/** For each name of a file, patterns whose groups are `name`, and `range` or `floor`. A third entry names what the file does not. */
const READERS: readonly (readonly [file: RegExp, declaration: RegExp, name?: string])[] = [
  [/go\.mod$/, /^(?<name>go) (?<range>\d[\d.]*)/gm],
  [/go\.mod$/, /^(?:require |\t)\S*?(?<name>[\w.-]+)(?:\/v\d+)? v(?<range>[1-9][\d.]*|0\.[1-9][\d.]*)\s*$/gm],
  [/\.(?:nvmrc|node-version)$/, /^\s*v?(?<range>\d[\d.]*)/g, "node"],
  [/\.ruby-version$/, /(?<range>\d[\d.]*)/g, "ruby"],
  [/(?:\.tool-versions|\.?mise\.toml)$/, /^(?!min_)(?<name>\w+)(?: = "| +)(?<range>\d[\d.]*)/gm],
  [/Gemfile$/, /^ *gem ["'](?<name>[\w-]+)["'], ["'](?:~> ?)?(?<range>\d[\d.]*)/gm],
  [/pom\.xml$/, /spring-boot-starter-parent<\/artifactId>\s*<version>(?<range>\d[\d.]*)/g, "spring boot"],
  [/pom\.xml$/, /<(?<name>[\w-]+)\.version>(?<range>\d[\d.]*)/g],
  [/(?:docker-)?compose\.ya?ml$/, /^[ \t]+image: ["']?(?<name>(?!node:|python:)[\w-]+):(?<range>\d[\d.]*)/gm],
  [/package\.json$/, /"engines": ?\{[^}]*"(?<name>node)": ?"(?<range>>= ?\d[\d.]*)"/g],
  [/\.python-version$/, /^(?<range>\d[\d.]*)/g, "python"],
  [/build\.gradle(?:\.kts)?$/, /\b(?<name>kotlin)(?:\("\w+"\)|\.\w+['"]\)?) version ['"](?<range>\d[\d.]*)/g],
  [/build\.gradle(?:\.kts)?$/, /org\.springframework\.boot['"]\)? version ['"](?<range>\d[\d.]*)/g, "spring boot"],
  [/build\.gradle(?:\.kts)?$/, /(?:JavaLanguageVersion\.of|jvmToolchain)\((?<range>\d+)/g, "java"],
  [/Package\.swift$/, /^\/\/ ?(?<name>swift)-tools-version: ?(?<floor>\d[\d.]*)/g],
  [/mix\.lock$/, /\{:hex, :(?<name>\w+), "(?<range>\d[\d.]*)/g],
  [/global\.json$/, /"sdk": ?\{[^}]*"version": ?"(?<range>\d[\d.]*)/g, ".net"],
  [/pyproject\.toml$/, /^(?!python )(?<name>[\w-]+) = (?:\{ ?version = )?"(?<range>[\^~]\d[\d.]*)"/gm],
  [/Gemfile\.lock$/, /^ {4}(?<name>[\w-]+) \((?<range>\d[\d.]*)/gm],
  [/composer\.json$/, /"(?:(?=laravel\/framework")(?<name>laravel)\/framework)": ?"(?<range>[^"]+)"/g],
  [/composer\.json$/, /"(?:[\w-]+\/(?!framework"|laravel"))?(?<name>[\w-]+)": ?"(?<range>[\^~]\d[\d.]*)"/g],
  [/pyproject\.toml$/, /^requires-(?<name>python) ?= ?["'](?<range>>= ?\d[\d.]*)/gm],
  [/(?:pyproject\.toml|requirements\.txt)$/, /^[ \t]*"?(?<name>[\w.-]+)(?:\[[\w,]+\])?[=>~]=(?<range>\d[\d.]*)/gm],
  [/(?:Cargo|libs\.versions)\.toml$/, /^(?!version)(?<name>[\w-]+) = (?:\{ version = )?"(?<range>\d+\.[\d.]*)"/gm],
  [/Cargo\.toml$/, /^(?<name>rust)-version = "(?<floor>\d[\d.]*)"/gm],
  [/rust-toolchain\.toml$/, /^channel = "(?<range>\d[\d.]*)"/gm, "rust"],
  [/pubspec\.yaml$/, /^ {2}(?<name>\w+): (?<range>\^?\d[\d.]*)/gm],
  [/[^/]+\.(?:csproj|props)$/, /Include="(?<name>[\w.]+)" Version="(?<range>\d[\d.]*)"/g],
  [/[^/]+\.(?:csproj|props)$/, /<TargetFramework>net(?<range>\d+\.\d)/g, ".net"],
  [/Dockerfile$/, /^FROM (?<name>(?!node:|python:|ruby:|php:|rust:)[\w-]+):(?<range>\d[\d.]*)/gm],
  [/package\.json$/, /"packageManager": ?"(?<name>\w+)@(?<range>\d[\d.]*)/g],
];
export const OWN_MANIFEST =
  /^(?:package\.json|pyproject\.toml|Cargo\.toml|pubspec\.yaml|composer\.json|Directory\.Build\.props|VERSION)$/;
const ownField = (field: string): RegExp =>
  new RegExp(`(?:^[ \\t]{0,4}"${field}":|^${field} ?[=:]|<${field}>) ?"?([\\w@/.-]+)`, "im");

/** Prose names these otherwise than their manifests do. */
const PACKAGE_NAMES: Readonly<Record<string, string>> = {
  angular: "@angular/core",
  nestjs: "@nestjs/core",
  nextjs: "next",
  nodejs: "node",
  postgresql: "postgres",
  playwright: "@playwright/test",
  tailwind: "tailwindcss",
  "tanstack query": "@tanstack/react-query",
};

/** The same for "Tailwind CSS", "tailwindcss", "Next.js" and "next". */
export function packageKey(name: string): string {
  const lower = name.toLowerCase();
  return (Object.hasOwn(PACKAGE_NAMES, lower) ? (PACKAGE_NAMES[lower] ?? "") : lower).replace(/\.js$|[ _-]/g, "");
}

export function ownVersionIn(file: string, text: string): Declared | undefined {
  // A file called VERSION holds nothing but the number.
  const fields = text.replace(/^(?=\d)/, "version = ");
  const [name = "", range = ""] = ["name", "version"].map((field) => ownField(field).exec(fields)?.[1]);
  return /^\d+\.\d+\.\d+/.test(range) ? { name: name.replace(/.*\//, ""), range, file, isOwn: true } : undefined;
}

export const VERSION_FILE = new RegExp(`(?:^|/)(?:${READERS.map(([file]) => file.source).join("|")})`);

export const versionsIn = (file: string, text: string): Declared[] =>
  READERS.filter(([kind]) => kind.test(file)).flatMap(([, declaration, name = ""]) =>
    Array.from(text.matchAll(declaration), ({ groups }) => ({ name, range: `>=${groups?.floor}`, ...groups, file })),
  );
