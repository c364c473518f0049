import { isKnown } from "../unknown.ts";
import type { Invocation } from "./machine.ts";
import { exactText, fromTruth, NOTHING, type Value } from "./values.ts";

const plain = (name: string): string => name.replace(/[-_:]/g, "").toLowerCase();

/** What a program makes of its arguments: the fields that `argparse` fills, and the subcommand that is asked for. */
export class CommandLine {
  private readonly args: readonly string[];
  private readonly fields = new Map<string, () => Value>();
  private readonly takeValues = new Set<string>();
  private operands = 0;

  constructor(args: readonly string[]) {
    this.args = args;
  }

  /** Whether a subcommand's name, or a function called after it such as `cmd_publish`, is among the arguments. */
  asksFor(name: string): boolean {
    const wanted = plain(name.replace(/^(cmd|do|run|handle)(?=[_A-Z])|_?(cmd|[cC]ommand)$/g, ""));
    return this.args.some((arg) => !isKnown(arg) || plain(arg) === wanted || plain(arg) === plain(name));
  }

  /** Takes note of `add_argument` and `add_subparsers`. */
  declare({ name, args, named }: Invocation): void {
    const spellings = args.flat();
    const field = named.get("dest")?.[0] ?? spellings.find((each) => each.startsWith("--")) ?? spellings[0] ?? "";
    const action = named.get("action")?.[0];
    const key = field.replace(/^-+/, "").replaceAll("-", "_");
    const fallback = named.get("default") ?? NOTHING;
    const isPlain = !named.has("nargs") && (!named.has("action") || action === "store_true");
    if (!isPlain || (this.fields.has(key) && action !== "store_true")) this.fields.set(key, () => []);
    else if (name === "add_subparsers" || !spellings[0]?.startsWith("-")) {
      const place = this.operands++;
      this.fields.set(key, () => this.operand(place));
    } else {
      if (!action) for (const spelling of spellings) this.takeValues.add(spelling);
      this.fields.set(key, () => this.option(spellings, !action) ?? fallback);
    }
  }

  field(name: string): Value | undefined {
    return this.args.every(isKnown) ? this.fields.get(name)?.() : undefined;
  }

  private operand(place: number): Value {
    const isOperand = (arg: string, at: number): boolean =>
      !arg.startsWith("-") && !this.takeValues.has(this.args[at - 1] ?? "");
    const found = this.args.filter(isOperand)[place];
    return found === undefined ? [] : exactText(found);
  }

  private option(spellings: readonly string[], takesValue: boolean): Value | undefined {
    // A long option may be cut short, and short ones bundled.
    const spells = (arg: string, spelling: string): boolean =>
      spelling.startsWith("--")
        ? /^--./.test(arg) && spelling.startsWith(arg)
        : /^-\w/.test(arg) && arg.includes(spelling.slice(1));
    const at = this.args.findLastIndex((arg) => spellings.some((each) => spells(arg.split("=", 1)[0] ?? "", each)));
    if (at === -1) return undefined;
    return takesValue ? exactText(this.args[at]?.split(/=(.*)/s)[1] ?? this.args[at + 1] ?? "") : fromTruth(true);
  }
}
