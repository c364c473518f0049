import { ENV_FILES, ENV_TEMPLATES } from "../stock.ts";
import { isAmong } from "./words.ts";

const NAMES_ENV_FILES = /^(?:(?:any|the|real|actual|local) )*(?:`?\.env`? files|`?\.env\.?\*`?(?: files)?)$/i;
const PATH =
  /^(?:(?:any(?:thing)?|an?|the|(?:auto-?)?generated|vendored|compiled|new|real|local|migrations?|files?|code|contents? of|in|inside|under|folder|directory) )*(?:`([^`\s]+)`|(\.env[\w.]*|[\w.-]+\/[\w./*-]*(?:[/*]|\w\.[a-z]{1,5})|node_modules|[\w-]+\.(?:lock|json|toml|ya?ml|md|sql)))(?: (files?|folders?|director(?:y|ies)))?$/i;
/** Names that are files or folders wherever they stand, although they have no dot or slash. */
const WELL_KNOWN = "node_modules dist vendor .DS_Store __pycache__ Dockerfile Makefile Gemfile LICENSE CODEOWNERS";
const LOOKS_LIKE_PATH = /^(?!-|@|\/|\.\.)[\p{L}\d_.*~/-]*(?:\/[\p{L}\d_.*-]*|\.[a-z*][\w*]{0,9})$/u;
const DOTFILE = /^\.(?:env|git|github|claude|ssh|secrets|venv|next|idea|vscode|DS_Store|\w+(?:rc|ignore|config))$/;

/** A name with no folder is as often code, such as `req.body`, unless it ends as files do. */
const ENDINGS = `js jsx ts tsx mjs cjs mts cts json jsonc yml yaml toml xml ini cfg conf config properties lock lockb resolved
  sum mod md mdx txt csv tsv log sql sqlite sqlite3 db prisma proto graphql py rb go rs java kt kts gradle swift dart php
  cs csproj sln pbxproj xcodeproj plist c h cpp hpp sh html css scss vue svelte tf tfvars tfstate env local pem key p12 jks
  keystore zip jar png svg pdf`;
const CODE_GLOBAL =
  /^(?:process|import|console|window|document|this|self|os|sys|Bun|Deno|req|res|ctx|c)\.(?:meta\.)?(?:env|log|config|json|db)\b/;

export const ENV_PATTERN = { paths: ENV_FILES, except: ENV_TEMPLATES };

/** The files that `object` names, for a text whose paths start in `folder`. */
export function pathFields(object: string, folder: string): { paths: string[]; except?: string[] } | undefined {
  if (NAMES_ENV_FILES.test(object)) return ENV_PATTERN;
  const [, quoted, bare, noun = ""] = PATH.exec(object) ?? [];
  const name = quoted ?? bare ?? "";
  const path = /^[\w-]+$/.test(name) && /^(?:folder|director)/.test(noun) ? `${name}/` : name;
  const isFileName = /^\.|[/*]/.test(path) || isAmong(path.slice(path.lastIndexOf(".") + 1), ENDINGS);
  const isPath = isFileName && LOOKS_LIKE_PATH.test(path) && !CODE_GLOBAL.test(path);
  if (!isPath && !isAmong(path, WELL_KNOWN)) return undefined;
  // `.only` is no file, and "`.snap` files" are a kind of file.
  const isKind = /^\.\w+$/.test(path) && !DOTFILE.test(path);
  if (isKind && !/ files$/.test(object)) return undefined;
  // "Generated `.sql` files" are only some of their kind.
  if (/^\*?\.\w+$/.test(path) && !DOTFILE.test(path) && /generated|compiled|vendored|migration|local/i.test(object))
    return undefined;
  if (path.startsWith("~/")) return { paths: [path] };
  // `.received.txt` may be a name or an ending, and the wildcard fits both.
  const mayBeEnding = /^\.(?!env|mcp|\w+rc\.)\w+\.(?!ya?ml|toml)\w+$/.test(path);
  const pattern = isKind || mayBeEnding ? `*${path}` : path.replace(/^\.\/(?=.*\/.)/, "").replace(/^\.\//, "/");
  if (folder === "" || pattern.startsWith(`${folder}/`)) return { paths: [pattern] };
  // A lone name matches at any depth, but only below the folder that the text is about.
  return { paths: [`${folder}/${/\/./.test(pattern) ? "" : "**/"}${pattern.replace(/^\//, "")}`] };
}
