import { memoize } from "../../host/lazy.ts";

export interface Grammar {
  /** Spellings joined by commas. A final `=` takes a value; a final `?` takes one only when attached: `-t,--to= -i?`. */
  readonly options?: string;
  /** Options end at the first operand, as for a wrapper. */
  readonly optionsFirst?: boolean;
  /** A long option may be cut short, as git and GNU programs allow. */
  readonly abbreviates?: boolean;
  /** `-name` is one option, not a bundle. */
  readonly unbundled?: boolean;
}

interface Option {
  readonly spellings: readonly string[];
  readonly takes?: string;
  readonly value?: string;
}

const declared = memoize((options: string) => {
  const bySpelling = new Map<string, Option>();
  for (const [, names = "", takes] of options.matchAll(/([^\s=?]+)([=?])?/g)) {
    const option = { spellings: names.split(","), takes };
    for (const spelling of option.spellings) bySpelling.set(spelling, option);
  }
  return bySpelling;
});

const opposite = (name: string): string => (name.startsWith("--no-") ? `--${name.slice(5)}` : `--no-${name.slice(2)}`);

/** A program's arguments, taken apart. An option answers to each of its spellings. */
export class Arguments {
  readonly operands: string[] = [];
  given: Option[] = [];
  /** How many operands came before `--`. */
  dashes: number | undefined;
  /** A program may ask once for each operand, and both lists can be long. */
  private readonly answers = new Map<string, readonly Option[]>();

  constructor(args: readonly string[], grammar: Grammar) {
    const known = declared(grammar.options ?? "");
    let ended = false;
    for (let at = 0; at < args.length; at++) {
      const arg = args[at] ?? "";
      const next = (): string | undefined => args[++at];
      if (ended || arg === "-" || !arg.startsWith("-")) {
        this.operands.push(arg);
        ended ||= grammar.optionsFirst === true;
      } else if (arg === "--") {
        ended = true;
        this.dashes = this.operands.length;
      } else if (arg.startsWith("--") || grammar.unbundled || known.has(arg)) this.long(arg, known, grammar, next);
      else this.bundle(arg, known, next);
    }
  }

  private long(arg: string, known: Map<string, Option>, grammar: Grammar, next: () => string | undefined): void {
    const equals = arg.indexOf("=");
    let name = equals === -1 ? arg : arg.slice(0, equals);
    if (grammar.abbreviates && !known.has(name) && name.length > 2) {
      const longer = [...known.keys()].filter((spelling) => spelling.startsWith(name));
      if (new Set(longer.map((spelling) => known.get(spelling))).size === 1) name = longer[0] ?? name;
    }
    const option = known.get(name) ?? { spellings: [name] };
    const cancelled = name.startsWith("--") ? known.get(opposite(name)) : undefined;
    if (cancelled) this.given = this.given.filter(({ spellings }) => spellings !== cancelled.spellings);
    const value = equals === -1 ? (option.takes === "=" ? next() : undefined) : arg.slice(equals + 1);
    this.given.push({ ...option, value });
  }

  private bundle(arg: string, known: Map<string, Option>, next: () => string | undefined): void {
    for (let at = 1; at < arg.length; at++) {
      const option = known.get(`-${arg[at]}`) ?? { spellings: [`-${arg[at]}`] };
      const value = option.takes && (arg.slice(at + 1) || (option.takes === "=" ? next() : undefined));
      this.given.push({ ...option, value });
      if (option.takes) return;
    }
  }

  private named(names: readonly string[]): readonly Option[] {
    const question = names.join(" ");
    const found =
      this.answers.get(question) ??
      this.given.filter(({ spellings }) => names.some((name) => spellings.includes(name)));
    this.answers.set(question, found);
    return found;
  }

  has(...names: string[]): boolean {
    return this.named(names).length > 0;
  }

  values(...names: string[]): string[] {
    return this.named(names).flatMap(({ value }) => value ?? []);
  }

  /** The last one given. */
  value(...names: string[]): string | undefined {
    return this.named(names).findLast(({ value }) => value !== undefined)?.value;
  }
}
