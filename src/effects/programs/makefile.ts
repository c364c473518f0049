import { basename, dirname } from "../../host/paths.ts";
import { type MakeAssignment, makeStatements } from "../../syntax/formats/makefile.ts";
import { wildcard } from "../../syntax/shell/patterns.ts";
import { absolute, type Context, lookUp, PastLimit, realPath, spend } from "../context.ts";
import { read } from "../files.ts";
import { bounded, type Origin } from "../flow.ts";
import { glob } from "../interpreter/glob.ts";
import { runShell } from "../interpreter/scripts.ts";
import { hole, isKnown } from "../unknown.ts";

export interface RecipeLine {
  readonly text: string;
  readonly file: string;
  readonly line: number;
}

interface Rule {
  readonly needs: string[];
  recipe: RecipeLine[];
}

/** One open `if…`. Undefined stands for not known, and then both sides are read. */
interface Condition {
  readonly holds: boolean | undefined;
  /** This branch or an earlier one is surely taken. */
  readonly isSettled: boolean;
}

const wordsOf = (text: string): string[] => text.split(/\s+/).filter(Boolean);

/** Each level of references reads its text again, so deep nesting would take quadratic time. */
const MAX_NESTING = 40;

/** Where the bracket that opens at `from` closes, and the commas directly inside it. */
function bracket(text: string, from: number): number[] {
  const cuts = [from];
  for (let at = from, depth = 0; at < text.length; at++) {
    if (text[at] === "(" || text[at] === "{") depth++;
    else if ((text[at] === ")" || text[at] === "}") && --depth === 0) return [...cuts, at];
    else if (text[at] === "," && depth === 1) cuts.push(at);
    if (depth > MAX_NESTING) throw new PastLimit("a Makefile's references nested more than 40 deep");
  }
  return [...cuts, text.length];
}

/** The variables and rules of a Makefile. Variables are expanded only when a recipe needs them. */
export class Makefile {
  readonly rules = new Map<string, Rule>();
  readonly exported = new Set<string>();
  /** Where the variables expanded since this was last emptied came from. */
  readonly carried: Origin[] = [];
  firstTarget: string | undefined;
  private readonly variables = new Map<string, { text: string; origins: readonly Origin[] }>();
  private readonly expanding = new Set<string>();
  private readonly loaded = new Set<string>();
  private readonly context: Context;
  private readonly given: ReadonlyMap<string, string>;

  constructor(context: Context, given: ReadonlyMap<string, string>) {
    [this.context, this.given] = [context, given];
  }

  value(name: string, local: Readonly<Record<string, string>> = {}): string {
    const variable = this.variables.get(name);
    const fixed = (Object.hasOwn(local, name) ? local[name] : undefined) ?? this.given.get(name);
    if (fixed !== undefined || this.expanding.has(name)) return fixed ?? "";
    if (!variable) {
      const builtIn: Record<string, string> = { MAKE: "make", RM: "rm -f", CC: "cc", CURDIR: this.context.shell.cwd };
      return lookUp(this.context, name)?.values[0] ?? (Object.hasOwn(builtIn, name) ? builtIn[name] : "") ?? "";
    }
    this.carried.push(...variable.origins);
    this.expanding.add(name);
    const value = this.expand(variable.text, local);
    this.expanding.delete(name);
    return value;
  }

  expand(text: string, local: Readonly<Record<string, string>> = {}): string {
    let [result, at] = ["", 0];
    for (let next = text.indexOf("$"); next !== -1; next = text.indexOf("$", at)) {
      const character = text.charAt(next + 1);
      const cuts = /[({]/.test(character) ? bracket(text, next + 1) : undefined;
      const parts = cuts?.slice(1).map((cut, i) => text.slice((cuts[i] ?? 0) + 1, cut));
      result +=
        text.slice(at, next) +
        (parts ? this.reference(parts, local) : character === "$" ? "$" : this.value(character, local));
      at = (cuts?.at(-1) ?? next + 1) + 1;
      spend(this.context.world, 0, 1 + (result.length >> 10));
    }
    return bounded(result + text.slice(at));
  }

  private reference([head = "", ...tail]: readonly string[], local: Readonly<Record<string, string>>): string {
    const [, name, first = ""] = head.match(/^([a-z-]+)\s+(.*)$/s) ?? [];
    const expand = (text = ""): string => this.expand(text, local);
    if (!name) {
      const [variable = "", from = "", to] = expand(head).split(/[:=]/);
      const value = this.value(variable, local);
      return to === undefined
        ? value
        : wordsOf(value)
            .map((word) => (word.endsWith(from) ? word.slice(0, word.length - from.length) + to : word))
            .join(" ");
    }
    if (name === "shell") {
      const output = runShell(this.context, expand([first, ...tail].join(",")));
      this.carried.push(...output.origins);
      return output.text().trim().replaceAll("\n", " ");
    }
    if (name === "if") return expand(tail[expand(first).trim() ? 0 : 1]);
    if (name === "foreach")
      return wordsOf(expand(tail[0]))
        .map((word) => this.expand(tail.slice(1).join(","), { ...local, [first.trim()]: word }))
        .join(" ");
    const [a = "", b = "", c = ""] = [first, ...tail].map((part) => expand(part));
    if (name === "call") return this.value(a.trim(), { ...local, 1: b, 2: c });
    const each = (change: (word: string) => string | string[], text = a): string =>
      wordsOf(text).flatMap(change).join(" ");
    const fits = (word: string): boolean => wordsOf(a).some((pattern) => wildcard(pattern.replace("%", "*"))(word));
    const functions: Record<string, () => string> = {
      wildcard: () => each((word) => glob(this.context, word, [])),
      subst: () => c.split(a).join(b),
      strip: () => a.trim(),
      sort: () => wordsOf(a).sort().join(" "),
      or: () => a || b || c,
      firstword: () => wordsOf(a)[0] ?? "",
      lastword: () => wordsOf(a).at(-1) ?? "",
      dir: () => each((word) => `${dirname(word)}/`),
      notdir: () => each((word) => basename(word)),
      abspath: () => each((word) => absolute(this.context, word)),
      realpath: () => each((word) => absolute(this.context, word)),
      addprefix: () => each((word) => a + word, b),
      addsuffix: () => each((word) => word + a, b),
      filter: () => each((word) => (fits(word) ? word : []), b),
      "filter-out": () => each((word) => (fits(word) ? [] : word), b),
    };
    return Object.hasOwn(functions, name)
      ? (functions[name]?.() ?? "")
      : /^(info|warning|error|eval)$/.test(name)
        ? ""
        : hole(`$(${name})`);
  }

  /** Undefined where it is not known, so that both sides are read. */
  private condition(keyword: string, rest: string): boolean | undefined {
    if (keyword.endsWith("def"))
      return (this.variables.has(rest.trim()) || this.value(rest.trim()) !== "") === (keyword === "ifdef");
    const cuts = bracket(rest, 0);
    const [a = "", b = ""] = cuts.slice(1).map((cut, i) => this.expand(rest.slice((cuts[i] ?? 0) + 1, cut)).trim());
    return rest.startsWith("(") && isKnown(a + b) ? (a === b) === (keyword === "ifeq") : undefined;
  }

  /** `given` is text that is in no file. */
  load(operand: string, given?: string): void {
    const file = realPath(this.context, operand);
    const source = given ?? this.context.world.disk.text(file);
    if (source === undefined || this.loaded.has(file)) return;
    this.loaded.add(file);
    spend(this.context.world, 0, source.length >> 5);
    const { origins } = read(this.context, file);
    const conditions: Condition[] = [];
    let recipe: RecipeLine[] = [];
    let targets: Rule[] = [];
    const addToRecipe = (text: string, line: number): void => {
      recipe.push({ text, file, line });
      for (const rule of targets) rule.recipe = recipe;
    };
    for (const one of makeStatements(source)) {
      const isActive = conditions.every(({ holds }) => holds !== false);
      if (one.kind === "directive") {
        const { keyword, rest } = one;
        if (keyword === "endif") conditions.pop();
        else if (!keyword.endsWith("include")) {
          const isPast = keyword === "else" || one.afterElse ? conditions.pop()?.isSettled === true : !isActive;
          const holds = !isPast && (keyword === "else" || this.condition(keyword, rest));
          conditions.push({ holds, isSettled: isPast || holds === true });
        } else if (isActive) for (const name of wordsOf(this.expand(rest))) this.load(name);
      } else if (one.kind === "define")
        this.variables.set(one.name, {
          text: one.body.map((each) => each.replace(/^\s*[@-]*/, "")).join("\n"),
          origins,
        });
      else if (!isActive) continue;
      else if (one.kind === "recipe") addToRecipe(one.text, one.line);
      else if (one.kind === "assignment") this.assign(one, origins);
      else if (one.kind === "export-all") for (const name of this.variables.keys()) this.exported.add(name);
      else {
        recipe = [];
        targets = wordsOf(this.expand(one.targets)).map((name) => this.rule(name, one.needs));
        if (one.recipe) addToRecipe(one.recipe, one.line);
      }
    }
  }

  private rule(name: string, needs: string): Rule {
    const rule = this.rules.get(name) ?? { needs: [], recipe: [] };
    rule.needs.push(needs.replace("|", " "));
    this.rules.set(name, rule);
    if (!/^\.|%/.test(name)) this.firstTarget ??= name;
    return rule;
  }

  /** `:=` takes the values that variables have at its line. Functions still wait until a recipe needs them. */
  private asOfNow(text: string, origins: readonly Origin[]): string {
    return text.replace(/\$\$|\$[({]([\w.-]+)[)}]/g, (reference, name = "") => {
      const variable = this.given.has(name) ? undefined : this.variables.get(name);
      // A comma or a bracket would change the function around it, and a value from an included file has its origin.
      return variable && /^[^,(){}]{0,500}$/.test(variable.text) && variable.origins === origins
        ? variable.text
        : reference;
    });
  }

  private assign({ name, operator, value, exported }: MakeAssignment, origins: readonly Origin[]): void {
    const before = this.variables.get(name)?.text;
    if (exported) this.exported.add(name);
    if (operator === "?" && (before !== undefined || lookUp(this.context, name))) return;
    const own = (operator.startsWith(":") ? this.asOfNow(value, origins) : value)
      .split(`$(${name})`)
      .join(before ?? lookUp(this.context, name)?.values[0] ?? "");
    this.variables.set(name, {
      text: bounded(operator === "+" ? `${before ?? ""} ${own}` : operator === "!" ? `$(shell ${own})` : own),
      origins,
    });
  }
}
