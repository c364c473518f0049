import { type Command, forEachChild, type SyntaxNode, type Word, type WordPart } from "unbash";

export interface ShellWord {
  /** Without quotes and escapes. Expansions stay as written: `"$HOME"/a` gives `$HOME/a`. */
  readonly value: string;
  /** As typed. */
  readonly text: string;
  /** Holds no variable, substitution, glob or braces. */
  readonly literal: boolean;
}

export interface SimpleCommand {
  /** The program and its arguments. Empty for a bare assignment or redirect. */
  readonly words: readonly ShellWord[];
  /** `NAME=value` before the program. */
  readonly assignments: readonly { readonly name: string; readonly text: string }[];
  /** Has the offsets (`pos`, `end`) and the redirects. */
  readonly node: Command;
  /** The nodes around it, outermost first. */
  readonly within: readonly SyntaxNode["type"][];
}

function isLiteralPart(part: WordPart): boolean {
  if (part.type === "DoubleQuoted" || part.type === "LocaleString") return part.parts.every(isLiteralPart);
  return part.type === "Literal" || part.type === "SingleQuoted" || part.type === "AnsiCQuoted";
}

function shellWord(word: Word): ShellWord {
  return { value: word.value, text: word.text, literal: word.parts?.every(isLiteralPart) ?? true };
}

function wordsOf({ name, args }: Command): ShellWord[] {
  return (name ? [name, ...args] : args).map((arg) => {
    if (arg.type === "Word") return shellWord(arg);
    if (arg.value.type !== "Word") return { value: arg.text, text: arg.text, literal: false };
    const { value, literal } = shellWord(arg.value);
    return { value: `${arg.name}${arg.append ? "+=" : "="}${value}`, text: arg.text, literal };
  });
}

/** Every simple command of a tree from `parseShell`, in the order written, in blocks and substitutions too. */
export function simpleCommands(tree: SyntaxNode): SimpleCommand[] {
  const found: SimpleCommand[] = [];
  const within: SyntaxNode["type"][] = [];
  const visit = (node: SyntaxNode): void => {
    if (node.type === "Command") {
      const assignments = node.prefix.filter((item) => item.type === "Assignment");
      found.push({ words: wordsOf(node), assignments, node, within: [...within] });
    }
    within.push(node.type);
    forEachChild(node, visit);
    within.pop();
  };
  visit(tree);
  return found;
}
