// The syntax tree of PowerShell. Names of variables, types, keywords and operators are in lower case.

export type Expression =
  | { readonly kind: "literal"; readonly value: string | number }
  /** A string in double quotes, or a word without quotes. */
  | { readonly kind: "text"; readonly parts: readonly Expression[]; readonly isBare?: boolean }
  | { readonly kind: "variable"; readonly name: string }
  /** `( … )`, `$( … )` or `@( … )`. */
  | { readonly kind: "group"; readonly body: readonly Statement[]; readonly opener: string }
  | { readonly kind: "list"; readonly items: readonly Expression[] }
  | { readonly kind: "table"; readonly entries: readonly (readonly [Expression, Statement])[] }
  | { readonly kind: "block"; readonly block: Block }
  | { readonly kind: "type"; readonly name: string }
  | { readonly kind: "cast"; readonly type: string; readonly operand: Expression }
  | { readonly kind: "unary"; readonly operator: string; readonly operand: Expression }
  | { readonly kind: "binary"; readonly operator: string; readonly left: Expression; readonly right: Expression }
  | { readonly kind: "choice"; readonly test: Expression; readonly yes: Expression; readonly no: Expression }
  /** A property, or with `args` a method. */
  | {
      readonly kind: "member";
      readonly target: Expression;
      readonly name: Expression;
      readonly args?: readonly Expression[];
    }
  | { readonly kind: "index"; readonly target: Expression; readonly index: Expression };

export interface Argument {
  /** `Recurse` for `-Recurse`, as it was typed. With a value, it was `-Recurse:value`. */
  readonly parameter?: string;
  readonly value?: Expression;
  /** `@name` */
  readonly isSplat?: boolean;
}

export interface Redirect {
  readonly target: Expression;
  readonly appends: boolean;
  /** False for `2>` and its like. */
  readonly takesOutput: boolean;
}

/** One part of a pipeline: a command with its arguments, or else an expression. */
export interface Stage {
  readonly head: Expression;
  readonly args?: readonly Argument[];
  /** Started with `.`, so it runs in the caller's scope. */
  readonly isDotted?: boolean;
  readonly redirects: readonly Redirect[];
}

export interface Span {
  readonly start: number;
  readonly end: number;
}

type Body = readonly Statement[];

export type Statement =
  | ({ readonly kind: "pipeline"; readonly stages: readonly Stage[] } & Span)
  | { readonly kind: "chain"; readonly operator: string; readonly left: Statement; readonly right: Statement }
  /** `operator` is `+` for `+=`, and empty for `=`. */
  | { readonly kind: "assignment"; readonly target: Expression; readonly operator: string; readonly value: Statement }
  | { readonly kind: "if"; readonly test: Body; readonly yes: Body; readonly no: Body }
  | { readonly kind: "foreach"; readonly name: string; readonly items: Body; readonly body: Body }
  /** `for`, `while` and `do`. It goes on while the test gives `goesOn`. */
  | {
      readonly kind: "loop";
      readonly first: Body;
      readonly test: Body;
      readonly goesOn: boolean;
      readonly body: Body;
      readonly step: Body;
    }
  /** A clause without a pattern is the default. */
  | {
      readonly kind: "switch";
      readonly flags: readonly string[];
      readonly subject: Expression;
      readonly clauses: readonly { readonly pattern?: Expression; readonly body: Body }[];
    }
  | { readonly kind: "try"; readonly body: Body; readonly catches: readonly Body[]; readonly last: Body }
  | { readonly kind: "function"; readonly name: string; readonly block: Block }
  | { readonly kind: "jump"; readonly keyword: string; readonly value: Body };

export interface Parameter {
  readonly name: string;
  readonly isSwitch: boolean;
  readonly isPiped: boolean;
  readonly isMandatory: boolean;
  readonly initial?: Expression;
}

/** A script, the body of a function, or `{ … }`. */
export interface Block {
  readonly parameters: readonly Parameter[];
  readonly begin: Body;
  /** Runs for each item of the input. */
  readonly process?: Body;
  readonly end: Body;
  readonly text: string;
}
