import { lex } from "../../../syntax/source/lex.ts";
import { settingsIn } from "../../../syntax/source/settings.ts";
import type { Source } from "../source.ts";

export type Ecosystem = "npm" | "python" | "cargo" | "go" | "gem" | "composer" | "maven" | "nuget" | "pub" | "swift";

export interface Listed {
  readonly name: string;
  readonly offset: number;
  /** Nobody chose it: it is a part of this repository, or another package's dependency. */
  readonly isIncidental?: boolean;
}

export interface Manifest {
  readonly ecosystem: Ecosystem;
  readonly files: RegExp;
  /** Undefined where the file does not parse. */
  listed(source: Source): Listed[] | undefined;
  readonly example: readonly [file: string, text: string, names: readonly string[]];
}

/** The name in a Python requirement, such as `httpx[http2]>=0.27` or `git+https://host/name.git`. */
export function requirementName(written: string): string | undefined {
  const text = written.trim().replace(/^(-e|--editable)\s+/, "");
  if (/^[\w+]+:\/\//.test(text)) return (text.match(/[#&]egg=([\w.-]+)/) ?? text.match(/\/([\w-]+)[^/]*$/))?.[1];
  return /^[^@;]*(\/|\.(whl|tar\.gz|zip|txt)$)/.test(text)
    ? undefined
    : text.match(/^[A-Za-z\d][\w.-]*(?=\s*(?:$|[[<>=!~;@(\\#])|\s+[-\d*])/)?.[0];
}

/** A package is the key that `key` captures, or else is named by the value. */
const inSettings =
  (key: RegExp, fromValue: (value: string) => string | undefined = requirementName, local = /^$/) =>
  (source: Source): Listed[] | undefined =>
    settingsIn(source)?.flatMap((setting) => {
      const match = setting.name.match(key);
      const name = match && (match.slice(1).find(Boolean) ?? fromValue(setting.value));
      return name ? { name, offset: setting.offset, isIncidental: local.test(`${setting.name}=${setting.value}`) } : [];
    });

/** The groups of `entry` give a package's name, joined by colons. */
const inText =
  (entry: RegExp, local = /^$/) =>
  (source: Source): Listed[] =>
    Array.from(lex(source).uncommented.matchAll(entry), (match) => ({
      name: match.slice(1).filter(Boolean).join(":"),
      offset: match.index + match[0].search(/\S/),
      isIncidental: local.test(match[0]),
    }));

const requirementsIn = (text: string, item: RegExp, start = 0): Listed[] =>
  [...text.matchAll(item)].flatMap(({ 0: whole, 1: written = whole, index }) => {
    const name = requirementName(written);
    return name ? { name, offset: start + index } : [];
  });

const goModules = ({ text }: Source): Listed[] =>
  [...text.matchAll(/^require\b[ \t]*(?:\([^)]*|.*)/gm)].flatMap(({ 0: block, index }) =>
    Array.from(block.matchAll(/^(?:require[ \t(]+|[ \t]*)([\w.~/-]+)[ \t]+v\d.*/gm), (line) => ({
      name: line[1] ?? "",
      offset: index + line.index,
      isIncidental: /\/\/\s*indirect/.test(line[0]),
    })),
  );

export const MANIFESTS: readonly Manifest[] = [
  {
    ecosystem: "npm",
    files: /\/package\.json$/,
    listed: inSettings(/^(?:d|(?:dev|peer|optional)D)ependencies>([^>]+)$/, undefined, /=(workspace|link):/),
    example: [
      "package.json",
      '{"scripts":{"no":"x"},"dependencies":{"a":"1"},"devDependencies":{"@b/c":"1"}}',
      ["a", "@b/c"],
    ],
  },
  {
    ecosystem: "npm",
    files: /\/deno\.jsonc?$/,
    listed: inSettings(/^imports>/, (value) => value.match(/^(?:npm|jsr):\/?(@?[^@]+)/)?.[1]),
    example: ["deno.json", '{"imports":{"x":"npm:a@1","no/":"./no/"}}', ["a"]],
  },
  {
    ecosystem: "python",
    files: /\/(pyproject\.toml|Pipfile|pixi\.toml)$/,
    listed: inSettings(
      /^(?:project>dependencies|(?:project>optional-dependencies|dependency-groups|tool>pdm>dev-dependencies)>[^>]+|tool>(?:uv|rye)>dev-dependencies|tool>hatch>envs>[^>]+>(?:extra-)?dependencies)$|^(?:tool>(?:poetry|pixi)>(?:(?:group|feature)>[^>]+>)?(?:dev-|pypi-)?dependencies|(?:dev-)?packages|(?:pypi-)?dependencies)>([^>]+)/,
    ),
    example: [
      "pyproject.toml",
      '[project]\nkeywords = ["no"]\ndependencies = ["a[x]>=1"]\n[tool.poetry.group.dev.dependencies]\nb = "1"',
      ["a", "b"],
    ],
  },
  {
    ecosystem: "python",
    files: /\/([\w.-]*requirements[\w.-]*|requirements\/[\w.-]+)\.(txt|in)$/i,
    // What pip-compile writes is a lock file.
    listed: ({ text }) =>
      requirementsIn(text, /^[^#\n]+(?:#egg=\S+)?/gm).map((one) => ({
        ...one,
        isIncidental: /^#.*(pip.compile|uv export)/m.test(text.slice(0, 500)),
      })),
    example: [
      "requirements-dev.txt",
      "No more than these:\n-r no.txt\n-e .\na==1 # no\n# no\ngit+https://example.org/x/b.git",
      ["a", "b"],
    ],
  },
  {
    ecosystem: "python",
    files: /\/setup\.py$/,
    listed: (source) =>
      [...lex(source).uncommented.matchAll(/_requires?\s*=\s*[[{](?:[^[\]}]|\[[^\]]*\])*/g)].flatMap(
        ({ 0: list, index }) => requirementsIn(list, /(?<=[[,]\s{0,80})["']([^"'\n]+)["'](?!\s*:)/g, index),
      ),
    example: [
      "setup.py",
      'setup(name="no", install_requires=["a[x]>=1"], extras_require={"no": ["b"], "nor": []})',
      ["a", "b"],
    ],
  },
  {
    ecosystem: "python",
    files: /\/(setup\.cfg|environment\.ya?ml)$/,
    listed: inSettings(/^(?:options>install_requires|options\.extras_require>.*|dependencies(?:>pip)?)$/),
    example: ["setup.cfg", "[options]\ninstall_requires =\n    a>=1,<2\n    b", ["a", "b"]],
  },
  {
    ecosystem: "cargo",
    files: /\/Cargo\.toml$/,
    listed: inSettings(/^(?:workspace>|target>[^>]+>)?(?:dev-|build-)?dependencies>([^>]+)/, undefined, />path=/),
    example: [
      "Cargo.toml",
      '[package]\nname = "no"\n[dependencies]\na = "1"\n[dev-dependencies.b]\nversion = "1"',
      ["a", "b"],
    ],
  },
  {
    ecosystem: "go",
    files: /\/go\.mod$/,
    listed: goModules,
    example: [
      "go.mod",
      "module no\nrequire a.org/b v1.0.0\nrequire (\n\tc.org/d v2.0.0\n)\nexclude no.org v1.0.0",
      ["a.org/b", "c.org/d"],
    ],
  },
  {
    ecosystem: "gem",
    files: /\/(Gemfile|gems\.rb|[^/]+\.gemspec)$/,
    listed: inText(/(?:(?<![\w.])gem|\.add_\w*dependency)[ (]*["']([\w.-]+)["'].*/g, /\bpath:/),
    example: ["Gemfile", "gem 'a', '~> 1'\n# gem 'no'\nspec.add_dependency(\"b\")", ["a", "b"]],
  },
  {
    ecosystem: "composer",
    files: /\/composer\.json$/,
    listed: inSettings(/^require(?:-dev)?>([^>]+\/[^>]+)$/),
    example: ["composer.json", '{"require":{"php":"8","ext-no":"*","a/b":"1"}}', ["a/b"]],
  },
  {
    ecosystem: "maven",
    files: /\/pom\.xml$/,
    listed: inText(
      /<dependency>(?=.{0,500}?<groupId>([^<]+))(?=.{0,500}?<artifactId>([^<]+))\s*<\w+>[^<]*/gs,
      /\$\{project\./,
    ),
    example: ["pom.xml", "<dependency>\n<groupId>a</groupId><artifactId>b</artifactId></dependency>", ["a:b"]],
  },
  {
    ecosystem: "maven",
    files: /\/build\.gradle(\.kts)?$/,
    listed: inText(
      /\b(?:\w*(?:[iI]mplementation|[aA]pi|Only|[pP]rocessor)|kapt|ksp|classpath)[ (]+(?:\w*[pP]latform\()?(?:["']([\w.-]+:[\w.-]+)|(libs\.[\w.]+)|group ?[:=] ?["']([\w.-]+)["'], name ?[:=] ?["']([\w.-]+))/g,
    ),
    example: [
      "build.gradle.kts",
      'implementation("a:b:1")\ntestImplementation(libs.c)\napi(project(":no"))',
      ["a:b", "libs.c"],
    ],
  },
  {
    ecosystem: "maven",
    files: /\.versions\.toml$/,
    listed: inText(/(?:=\s*"([\w.-]+:[\w.-]+)|\bgroup\s*=\s*"([\w.-]+)",\s*name\s*=\s*"([\w.-]+))/g),
    example: [
      "libs.versions.toml",
      '[libraries]\nx = { module = "a:b" }\ny = { group = "c", name = "d" }',
      ["a:b", "c:d"],
    ],
  },
  {
    ecosystem: "nuget",
    files: /(\.(cs|fs|vb)proj|\/Directory\.(Packages|Build)\.props)$/i,
    listed: inText(/<(?:Global)?Package(?:Reference|Version)\s[^>]*?\bInclude="([^"]+)"/g),
    example: ["A.csproj", '<PackageReference Include="A.B" Version="1" /><ProjectReference Include="no" />', ["A.B"]],
  },
  {
    ecosystem: "pub",
    files: /\/pubspec\.yaml$/,
    listed: inSettings(/^(?:dev_)?dependencies>([^>]+)/, undefined, />(sdk|path)=/),
    example: ["pubspec.yaml", "name: no\ndependencies:\n  a: ^1.0.0", ["a"]],
  },
  {
    ecosystem: "swift",
    files: /\/Package\.swift$/,
    listed: inText(/\.package\([^)]*?url:\s*"[^"]*\/([\w-]+)(?:\.git)?"/g),
    example: ["Package.swift", '.package(url: "https://example.org/x/a.git", from: "1.0.0")', ["a"]],
  },
];
