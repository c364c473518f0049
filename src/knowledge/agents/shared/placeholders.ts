// The placeholders for the user's arguments in a command or a skill.

import { nearestName } from "../../../syntax/formats/nearest.ts";
import { lineFinder } from "../../../syntax/formats/place.ts";
import type { DefinitionFault } from "./definitions.ts";

/** `$name`, `${name}`, `{name}` or `{{name}}`. */
const VARIABLE = /\$[A-Za-z]+\b|\$\{\w+\}|(?<![${])\{(?:\{ *)?\w+(?: *\})?\}/g;
const OTHER_PLACEHOLDER = /^\$(?:ARGS|[Aa]rguments)$|^\{\{ *(?:args|arguments|ARGS) *\}\}$/;

/** Misspellings of `$ARGUMENTS`, and other agents' placeholders. */
export const wrongPlaceholdersIn = (text: string): RegExpExecArray[] =>
  [...text.matchAll(VARIABLE)].filter(([written]) => {
    const name = written.replace(/\W/g, "");
    const isMisspelt = /^A[RG][A-Z]+$/.test(name) && nearestName(name, ["ARGUMENTS"]) !== undefined;
    return written !== "$ARGUMENTS" && (isMisspelt || OTHER_PLACEHOLDER.test(written));
  });

/** Whether a script in `text` assigns a variable of that name, loops over it, reads it or declares it. */
export const isGivenValue = (text: string, name: string): boolean =>
  [
    `\\b${name}\\s*[+:?]?=`,
    `\\b(?:for|select) ${name}(?: in\\b|;)`,
    `\\b(?:foreach ?\\(|as |param ?\\((?:\\[.{1,20}\\])?)\\$${name}(?: in |\\))`,
    `(?:^[ \\t]*|[\`;|] ?|while (?:IFS=\\S* )?)(?:read|local|declare|export|getopts|mapfile) (?:[\\w:"'-]+ ){0,5}${name}\\b`,
  ].some((form) => new RegExp(form, "m").test(text));

/** For a placeholder in `text`, where the client fills in only `own`. */
export const notFilledIn = (text: string, { 0: written, index }: RegExpExecArray, own: string): DefinitionFault => ({
  kind: "value",
  line: lineFinder(text)(index),
  effect: `sends \`${written}\` to the model as it is written`,
  why: `only \`${own}\` is filled in`,
  fix: `write \`${own}\`.`,
});
