/** Section and name in lower case, as git lists them. */
export const configKey = (key: string): string => key.replace(/^[^.]*|[^.]*$/g, (part) => part.toLowerCase());

const unquoted = (value: string): string => (/^"([^"]*)"\s*[#;]/.exec(value) ?? /^"(.*)"$/.exec(value))?.[1] ?? value;

/** The plain `name = value` lines of a git configuration file. */
export function settingsIn(text: string): Map<string, string> {
  const found = new Map<string, string>();
  let section = "";
  for (const [, header, name, value = ""] of text.matchAll(
    /(?:^|(?<=\]))[ \t\uFEFF]*(?:\[([^\]\n]*)\]|([\w-]+)[ \t]*=(.*))/gm,
  )) {
    if (header === undefined) found.set(configKey(`${section}.${name}`), unquoted(value.trim()));
    else section = header.replace(/ "(.*)"/, ".$1");
  }
  return found;
}

export const HOOKS_PATH = "core.hookspath";

export const hooksPathIn = (config = ""): string | undefined => settingsIn(config).get(HOOKS_PATH);
