import type { Value } from "./values.ts";

/** An argument, once it is evaluated. */
export interface Given {
  readonly parameter?: string;
  readonly value?: Value;
  /** Typed without quotes. */
  readonly isBare?: boolean;
}

export interface Declared {
  /** In lower case. The first is the parameter's name, and the rest are its aliases. */
  readonly names: readonly string[];
  readonly takesValue: boolean;
  readonly isPositional: boolean;
}

/** `Path# Filter= Recurse,s`: a `#` takes a value, by name or by position; `=` takes one by name; the rest are switches. */
export const declare = (text: string): Declared[] =>
  Array.from(text.toLowerCase().matchAll(/([\w,]+)([#=])?/g), ([, names = "", mark]) => ({
    names: names.split(","),
    takesValue: mark !== undefined,
    isPositional: mark === "#",
  }));

const COMMON = declare(`WhatIf,wi Confirm,cf Verbose,vb Debug,db ErrorAction,ea= ErrorVariable,ev= WarningAction,wa=
  WarningVariable,wv= InformationAction,infa= InformationVariable,iv= OutVariable,ov= OutBuffer,ob= PipelineVariable,pv=
  ProgressAction,proga=`);

export interface Bound {
  /** By the parameter's name. A switch is `true`. */
  readonly named: Map<string, Value>;
  /** Values that no parameter took. */
  readonly rest: Value[];
  /** Parameters that the command does not have. */
  readonly unknownParameters: string[];
}

/** Gives each argument to its parameter, whose name may be cut short. */
export function bind(own: readonly Declared[], args: readonly Given[]): Bound {
  const bound: Bound = { named: new Map(), rest: [], unknownParameters: [] };
  const all = [...own, ...COMMON];
  for (let at = 0; at < args.length; at++) {
    const { parameter, value } = args[at] ?? {};
    const typed = parameter?.toLowerCase() ?? "";
    const found =
      parameter &&
      (all.find(({ names }) => names.includes(typed)) ??
        all.find(({ names }) => names.some((name) => name.startsWith(typed))));
    if (found) {
      const next = found.takesValue && value === undefined ? (args[++at]?.value ?? null) : value;
      bound.named.set(found.names[0] ?? "", next === undefined ? true : next);
    } else if (parameter) bound.unknownParameters.push(parameter);
    else bound.rest.push(value ?? null);
  }
  for (const {
    names: [name = ""],
    isPositional,
  } of own) {
    const isTaken = bound.named.has(name) || (/^(file)?path$/.test(name) && bound.named.has("literalpath"));
    if (isPositional && !isTaken && bound.rest.length > 0) bound.named.set(name, bound.rest.shift() ?? null);
  }
  return bound;
}

/** The arguments as a program gets them. */
export const wordsOf = (args: readonly Given[], texts: (arg: Given) => string[]): string[] =>
  args.flatMap((arg) => {
    if (arg.parameter === undefined) return texts(arg);
    return arg.value === undefined ? `-${arg.parameter}` : `-${arg.parameter}:${texts(arg).join(",")}`;
  });
