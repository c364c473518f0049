import { reveal } from "../context.ts";
import { destination, kindOf, read, readAll, write } from "../files.ts";
import { flow, fromLines, originsOf, type Result, SILENT, unknownFlow } from "../flow.ts";
import type { Call, Examples, Program } from "../program.ts";
import { withListedLines, withoutSecrets } from "../secrets.ts";
import { hole, isKnown } from "../unknown.ts";
import { dumpVariables, unescaped } from "./builtins.ts";
import { filtered, fromBase64, nameAmong, namesOnly } from "./filters.ts";
import { editedByJq } from "./jq-edits.ts";

function headOrTail(call: Call): Result {
  const count = call.options.value("-n") ?? call.args.find((arg) => /^-\d+$/.test(arg))?.slice(1) ?? "10";
  return filtered(readAll(call, call.operands), (lines) => {
    if (call.options.has("-c") || !/^[-+]?\d+$/.test(count)) return undefined;
    if (call.name === "head") return lines.slice(0, Number(count));
    return lines.slice(count.startsWith("+") ? Number(count) - 1 : Math.max(0, lines.length - Math.abs(Number(count))));
  });
}

function cut(call: Call): Result {
  const { options } = call;
  const delimiter = options.has("-f") ? (options.value("-d") ?? "\t") : "";
  const [, from, dash, to] = options.value("-f", "-c")?.match(/^(\d*)(-?)(\d*)$/) ?? [];
  const input = readAll(call, call.operands);
  const isNames = /^[=:]$/.test(delimiter) && from === "1" && !dash && !options.has("--complement");
  return filtered(isNames ? namesOnly(call, input, delimiter) : input, (lines) => {
    if (from === undefined || (delimiter === "" && !lines.every(isKnown))) return undefined;
    const end = dash ? Number(to) || undefined : Number(from);
    return lines.map((line) =>
      line.includes(delimiter)
        ? line
            .split(delimiter)
            .slice((Number(from) || 1) - 1, end)
            .join(delimiter)
        : line,
    );
  });
}

const LETTERS = "abcdefghijklmnopqrstuvwxyz";

function translate({ options, operands, stdin }: Call): Result {
  const [from = "", to = ""] = operands.map((set) =>
    unescaped(set)
      .replace(/a-z|\[:lower:\]/, LETTERS)
      .replace(/A-Z|\[:upper:\]/, LETTERS.toUpperCase()),
  );
  return flow(() => {
    if (/.-.|\[:/.test(from + to) || options.has("-c"))
      return from === "[:space:]" && options.has("-d") ? stdin.text().replace(/\s/g, "") : hole("output");
    return [...stdin.text()]
      .map((character) =>
        from.includes(character)
          ? (to[from.indexOf(character)] ?? to.at(-1) ?? (options.has("-d") ? "" : character))
          : character,
      )
      .join("");
  }, stdin.origins);
}

function sequence({ args }: Call): Result {
  const [first = Number.NaN, last = Number.NaN] = (args.length === 1 ? ["1", ...args] : args).map(Number);
  if (args.length > 2 || !(last - first < 100)) return unknownFlow("seq");
  return flow(fromLines(Array.from({ length: last - first + 1 }, (_, i) => String(first + i))));
}

function jq(call: Call): Result {
  const { args, options } = call;
  const taken = new Set(
    args.flatMap((arg, i) =>
      /^--(arg|argjson|rawfile|slurpfile)$/.test(arg)
        ? [i, i + 1, i + 2]
        : /^(--indent|-f|--from-file)$/.test(arg)
          ? [i + 1]
          : [],
    ),
  );
  const [filter = "", ...rest] = args.filter((arg, i) => !taken.has(i) && !/^-./.test(arg) && !/^(e|eval)$/.test(arg));
  const loaded = args.filter((_, i) => /^--(rawfile|slurpfile)$/.test(args[i - 2] ?? ""));
  const files = options.has("-f") && filter ? [filter, ...rest] : rest;
  const isInPlace = call.name === "yq" && options.has("-i", "--inplace");
  if (isInPlace) for (const file of files) write(call, file, undefined, { edits: true });
  const showsKeys =
    /^(\. *\| *)?(keys(_unsorted)?(\[\]| *\| *(\.\[\]|length))?|length|empty|type|has\("[^"]*"\))$/.test(filter) ||
    isInPlace;
  const variables = /(^|[^.\w"])(env|\$ENV)\b/.test(filter) ? dumpVariables(call) : SILENT;
  const input = showsKeys ? SILENT : readAll(call, [...files, ...loaded]);
  const origins = showsKeys ? [] : originsOf([input, variables]);
  const showsNoValues = /\|\s*(keys(\[\])?|length)$|^\.(items\[\]\.)?metadata\b[^,]*$/.test(filter);
  const given = args.flatMap((arg, i): [string, string][] => {
    const [name = "", value = ""] = args.slice(i + 1);
    return arg === "--arg" ? [[name, JSON.stringify(value)]] : arg === "--argjson" ? [[name, value]] : [];
  });
  const edits = call.name !== "yq" && /=|del\(/.test(filter) && !options.has("-f", "-n", "-s", "-R", "-c");
  const edited = (): string => editedByJq(input.text(), filter, new Map(given)) ?? hole(call.name);
  // `docker inspect NAME | jq '.[0].State'` selects other fields than the container's variables.
  const selectsOthers = /[.{]\s*[A-Z]/.test(filter) && !/\bEnv\b|\bConfig\b(?!\.)|del\(|\.\./.test(filter);
  const shown = showsNoValues ? withoutSecrets(origins) : withListedLines(origins, () => !selectsOthers);
  return edits ? flow(edited, shown) : unknownFlow(call.name, shown);
}

export const textTools: readonly Program[] = [
  {
    names: "cat bat batcat less more most zcat gzcat zless bzcat xzcat pv",
    options: "-l,--language= --style= --line-range=",
    run: (call) => readAll(call, call.operands),
  },
  { names: "head tail", options: "-n,--lines= -c,--bytes=", run: headOrTail },
  { names: "cut", options: "-d,--delimiter= -f,--fields= -c,-b,--characters=", run: cut },
  { names: "tr", run: translate },
  {
    names: "sort",
    options: "-o,--output= -k,--key= -t= -T= -S= -r,--reverse -u,--unique -c,-C,--check",
    run(call) {
      const sorted = filtered(readAll(call, call.operands), (lines) =>
        call.options.has("-r") ? lines.sort().reverse() : lines.sort(),
      );
      const output = call.options.value("-o");
      return output === undefined ? sorted : write(call, output, sorted);
    },
  },
  {
    names: "uniq",
    options: "-f= -s= -w=",
    run(call) {
      const [input = "-", output] = call.operands;
      const unique = filtered(read(call, input), (lines) =>
        call.options.given.length > 0 ? undefined : [...new Set(lines)],
      );
      return output === undefined ? unique : write(call, output, unique);
    },
  },
  { names: "tac", run: (call) => filtered(readAll(call, call.operands), (lines) => lines.reverse()) },
  {
    names: "rev",
    run: (call) =>
      filtered(readAll(call, call.operands), (lines) =>
        lines.every(isKnown) ? lines.map((line) => [...line].reverse().join("")) : undefined,
      ),
  },
  {
    names: "base64",
    options: "-d,-D,--decode -w,--wrap= -i,--input=",
    run(call) {
      const input = readAll(call, [...call.operands, ...call.options.values("-i")]);
      return flow(
        () => (call.options.has("-d") ? (fromBase64(input.text()) ?? hole("decoded text")) : hole("base64")),
        input.origins,
      );
    },
  },
  {
    names: "diff colordiff sdiff diff3 delta difft",
    options: "-q,--brief -r,--recursive -x,--exclude= -U= -I= -L,--label=",
    run(call) {
      const [first = "", second = ""] = call.operands;
      const isExcluded = nameAmong(call.options.values("-x"));
      const enters = (path: string): boolean => !isExcluded(path);
      const files =
        call.operands.length === 2 && kindOf(call, first) === "file"
          ? [first, destination(call, first, second)]
          : call.operands;
      return unknownFlow(
        "diff",
        call.options.has("-q")
          ? []
          : readAll(call, files, { recursive: call.options.has("-r", "-N"), keeps: enters, enters }).origins,
      );
    },
  },
  { names: "jq yq gojq", options: "-f,--from-file", run: jq },
  { names: "xxd", options: "-l= -c= -s= -g=", operands: ["show", "write"] },
  { names: "iconv", options: "-f= -t= -o,--output=", operands: ["show"], values: { "-o": "write" } },
  { names: "shuf", options: "-n= -o,--output= -i=", operands: ["show"], values: { "-o": "write" } },
  { names: "split csplit", options: "-l= -b= -n= -a=", operands: ["send", "none"] },
  {
    names:
      "nl od hexdump hd strings fold fmt pr column col paste join comm expand unexpand base32 basenc look tsort uuencode xmllint glow pygmentize",
    operands: ["show"],
  },
  {
    names: "envsubst",
    run: (call) =>
      unknownFlow("envsubst", [
        ...call.stdin.origins,
        ...(/\$/.test(call.stdin.text()) ? dumpVariables(call).origins : []),
      ]),
  },
  { names: "pbcopy xclip xsel wl-copy clip mail sendmail", run: (call) => reveal(call, call.stdin) },
  { names: "seq", run: sequence },
  { names: "wc cmp md5sum md5 sha1sum sha256sum sha512sum shasum b2sum cksum sum", inert: true },
];

export const examples: Examples = {
  "cat .env | sort | head -3": ["read .env"],
  "cat .env | wc -l": [],
  "cat .env > /dev/null": [],
  "cut -d= -f1 .env": [],
  "cut -d: -f1 .env": ["read .env"],
  "cut -d= -f1 b.md": ["read b.md"],
  "diff -q .env b.md": [],
  "sort -o b.md b.md": ["read b.md", "change b.md"],
  "jq --arg file .env . package.json": ["read package.json"],
  "set -a; . ./.env; jq -n env": ["read .env"],
  "rm $(seq 2 3)": ["delete 2", "delete 3"],
  "echo cm0gYi5tZA== | base64 -d | sh": ["delete b.md"],
};
