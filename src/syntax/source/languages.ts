/** How a language writes comments and strings. Each is the source of a regular expression, run with the `m` flag. */
export interface Language {
  readonly name: string;
  /** Extensions, and whole file names, separated by spaces. */
  readonly files: string;
  readonly comments: readonly string[];
  readonly strings: readonly string[];
  /** Backticks hold a template, whose `${…}` parts are code. */
  readonly hasTemplates?: boolean;
  /** A block comment may hold others. */
  readonly nestsComments?: boolean;
  /** A long string that starts a file or a block documents it. */
  readonly hasDocstrings?: boolean;
  /** One line or more in which each `yes` is in a comment, and no `no` is. */
  readonly example: string;
}

const { raw } = String;
/** What is never closed runs to the end of the text, so that no search starts over. */
const until = (close: string): string => `[^]*?(?:${close}|(?![^]))`;
/** An escaped quote opens nothing, so a string that is never closed is searched once, not once for each quote in it. */
const quoted = (quote: string, stop = raw`\n`): string =>
  raw`${quote}(?<!\\.)[^${quote}\\${stop}]*(?:\\[^][^${quote}\\${stop}]*)*${quote}`;

const SLASHES = raw`(?<!https?:)\/\/.*`;
const BLOCK = raw`\/\*${until(raw`\*\/`)}`;
const HASH = "#.*";
const HASH_AFTER_SPACE = raw`(?<!\S)#.*`;
const MARKUP = `<!--${until("-->")}`;
const [DOUBLE, SINGLE] = [quoted('"'), quoted("'")];
const [LONG_DOUBLE, LONG_SINGLE] = [quoted('"', ""), quoted("'", "")];
const TRIPLE = `"""${until('"""(?!")')}`;
const ESCAPED_TRIPLES = ['"""', "'''"].map((quote) => quote + until(raw`(?<!(?<!\\)\\)${quote}`));
const CHARACTER = raw`'(?:\\[^'\n]{1,9}|\\'|[^'\\\n])'`;
const REGEX = raw`\/(?<=(?:[(,=:[!&|?{;~]|=>|\breturn|\bwhen|^)[ \t]{0,40}\/)(?![*/>])(?:\\.|\[(?:\\.|[^\]\\\n]){0,200}\]|[^/\\\n[]){1,500}\/`;
const C_LIKE = { comments: [SLASHES, BLOCK], strings: [DOUBLE, CHARACTER] };
const SCRIPT = { strings: [DOUBLE, SINGLE, REGEX], hasTemplates: true };

export const LANGUAGES: readonly Language[] = [
  {
    ...{ name: "javascript", files: "js jsx mjs cjs ts tsx mts cts json jsonc json5 .eslintrc .nycrc .c8rc" },
    ...{ comments: [SLASHES, BLOCK], ...SCRIPT },
    example: 'f("// no", /[/*]"/, `/* no $' + "{a /* yes */ + `//no`} //no`, no); // yes",
  },
  {
    ...{ name: "javascript", files: "vue svelte astro", comments: [SLASHES, BLOCK, MARKUP], ...SCRIPT },
    example: "<!-- yes --><p>It's no</p>\n<script>no // yes\n</script>",
  },
  {
    ...{ name: "python", files: "py pyi pyw bzl ipynb", comments: [HASH], hasDocstrings: true },
    strings: [...ESCAPED_TRIPLES, DOUBLE, SINGLE],
    example: 'def f():\n    """yes"""\n    return "#" + """\n# no""" + no  # yes',
  },
  {
    ...{ name: "go", files: "go", ...C_LIKE, strings: [`\`${until("`")}`, DOUBLE, CHARACTER] },
    example: "f(`\\`, '\"', `\n// no`) // yes",
  },
  {
    ...{ name: "java", files: "java", ...C_LIKE, strings: [TRIPLE, DOUBLE, CHARACTER] },
    example: 'f("""\n// no""", \'"\'); /** yes */',
  },
  {
    ...{ name: "kotlin", files: "kt kts", ...C_LIKE, nestsComments: true, strings: [TRIPLE, DOUBLE, CHARACTER] },
    example: 'f("""/* no""") // yes',
  },
  {
    ...{ name: "rust", files: "rs", ...C_LIKE, nestsComments: true },
    strings: [raw`(?<=\b[bc]?r)(?<hashes>#*)"${until(raw`"\k<hashes>`)}`, LONG_DOUBLE, CHARACTER],
    example: 'fn f<\'a>(no: &\'a str) { g(r#"" // no"#) } /* /* yes */ yes */ no /// yes',
  },
  {
    ...{ name: "ruby", files: "rb rake gemspec ru Gemfile Rakefile .simplecov" },
    comments: [`^=begin${until("^=end")}`, raw`(?<![$?])#(?!\{).*`],
    strings: [
      raw`<<[~-]?["']?(?<tag>[A-Z_]{2,})\b${until(raw`^[ \t]*\k<tag>$`)}`,
      raw`"(?:\\.|#\{[^{}\n]{0,200}\}|[^"\\\n]){0,2000}"`,
      SINGLE,
      REGEX,
    ],
    example: 'f("#{g("#")} no", <<~SQL)\n# no\nSQL\n=begin\nyes\n=end\nno # yes',
  },
  {
    ...{ name: "php", files: "php phtml", comments: [SLASHES, BLOCK, raw`#(?!\[).*`] },
    strings: [raw`<<<["']?(?<tag>\w+)${until(raw`^[ \t]*\k<tag>\b`)}`, LONG_DOUBLE, LONG_SINGLE],
    example: "#[no] f('\n// no'); # yes",
  },
  {
    ...{ name: "csharp", files: "cs csx", ...C_LIKE },
    strings: [TRIPLE, raw`(?<=@\$?)"[^"]*(?:""[^"]*)*"`, DOUBLE, CHARACTER],
    example: 'F(@"C:\\", "// no"); // yes',
  },
  {
    ...{ name: "c", files: "c h cc cpp cxx hpp m mm scala zig proto sol prisma", ...C_LIKE },
    example: "f('\"', no); /* yes */",
  },
  {
    ...{ name: "elixir", files: "ex exs", comments: [raw`(?<!\?)#(?!\{).*`], strings: [TRIPLE, DOUBLE] },
    example: 'f("""\n# no\n""", ?#, no) # yes',
  },
  {
    name: "swift",
    files: "swift",
    ...C_LIKE,
    nestsComments: true,
    strings: [TRIPLE, DOUBLE],
    example: 'f("// no") // yes',
  },
  {
    ...{ name: "dart", files: "dart gradle groovy", ...C_LIKE, strings: [...ESCAPED_TRIPLES, DOUBLE, SINGLE] },
    example: "f('// no') // yes",
  },
  { name: "css", files: "css", comments: [BLOCK], strings: [DOUBLE, SINGLE], example: "url(//no) /* yes */" },
  {
    ...{ name: "css", files: "scss less sass", ...C_LIKE, strings: [DOUBLE, SINGLE, raw`(?<=\burl)\([^"'\n)]*\)`] },
    example: "url(//no) // yes",
  },
  { name: "sql", files: "sql", comments: ["--.*", BLOCK], strings: ["'[^']*'"], example: "'it''s -- no' -- yes" },
  {
    ...{ name: "lua", files: "lua hs elm", comments: [raw`--\[\[${until(raw`\]\]`)}`, "--.*"], strings: [DOUBLE] },
    example: 'f("-- no") -- yes',
  },
  {
    ...{ name: "hcl", files: "tf tfvars hcl nix", comments: [HASH, SLASHES, BLOCK], strings: [DOUBLE] },
    example: 'a = "#no" # yes',
  },
  {
    name: "shell",
    files: "sh bash zsh fish ps1 pl pm r yml yaml toml mk graphql gql env Makefile Dockerfile justfile Pipfile",
    ...{ comments: [HASH_AFTER_SPACE], strings: [DOUBLE, SINGLE] },
    example: "echo $# a#no ' # no' # yes",
  },
  {
    ...{ name: "ini", files: "ini cfg conf properties .flake8 .pylintrc pylintrc .coveragerc .editorconfig" },
    ...{ comments: [raw`(?<!\S)[#;].*`], strings: [], example: "a = no;no ; yes" },
  },
  {
    ...{ name: "markup", files: "html htm xml svg md mdx erb csproj fsproj vbproj props targets" },
    ...{ comments: [MARKUP], strings: [], example: "# no <!-- yes -->" },
  },
];
