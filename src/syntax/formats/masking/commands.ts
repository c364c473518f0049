import { valueAt } from "./named-values.ts";
import { isIdentifier, mayBeRandom, type Span } from "./signs.ts";

/**
 * Programs, and what stands before the credential that each is given. Both are regular expressions. An option whose
 * name tells, such as `--password`, needs no entry.
 */
const CREDENTIAL_OPTIONS: readonly (readonly [programs: string, lead: string])[] = [
  [String.raw`mysql\w*|mariadb[\w-]*|7z[az]?|(?:un)?rar`, "-p"],
  [String.raw`mongo\w*|cqlsh|cypher-shell|(?:docker|podman|buildah|skopeo|oras|registry|az|oc|cf) login|twine`, "-p +"],
  ["sshpass(?= +-p)", "-p *"],
  ["(?:redis|valkey|keydb)-cli", "-a +"],
  [String.raw`sqlcmd|bcp|[it]sql|mosquitto_\w+|(?:un)?zip|ipmitool`, "-P *"],
  ["ldap(?:search|add|modify|delete|whoami|passwd)", "-w +"],
  ["openssl", "(?:-[kK] +|pass:)"],
  ["ssh-keygen", "-[NP] +"],
  ["security add-[a-z]+-password", "-w +"],
  ["gh secret set", "(?:-b|--body)[ =]"],
  ["kubectl create secret", String.raw`--from-literal[ =]["']?[\w.-]+=`],
  ["htpasswd(?= +-[a-zA-Z]*b)", String.raw`(?=\S+[ \t]*(?:$|[;&|"')]))(?<!htpasswd )`],
  ["(?:vault|bao)(?= login)", "login +"],
  ["smbclient|rpcclient", String.raw`-U *["']?[^\s%]+%`],
  ["sqlplus", String.raw`\w+/`],
  ["curl|https?|xh|lftp", String.raw`(?:-[uUa] *|--(?:proxy-)?user[ =])\\?["']?[\w.@+-]*[:,]`],
];

const LEADS = CREDENTIAL_OPTIONS.map(([programs, lead]) => ({
  command: new RegExp(String.raw`(?<![\w.-])(?:${programs})(?=((?:\.exe)? (?:\\\r?\n|[^\n]){1,600}))`, "g"),
  lead: new RegExp(String.raw`[ \t]${lead}`, "g"),
}));

/** The first sign outside quotes that ends a command. */
const UP_TO_NEXT_COMMAND = /^(?:"[^"]*"|'[^']*'|[^;&|`])*/;

/** What stands before a credential, whatever the program. */
const ANY_PROGRAM = [
  /\s(?:-u|--user)[ =]\\?["']?[\w.@-]{1,100}:(?=[\w!@#%^*+=-]*[A-Z\d])(?!\d+\b)/g,
  /\b(?:IDENTIFIED (?:WITH \w+ )?BY|(?:WITH|ENCRYPTED|LOGIN) PASSWORD) (?=\\?['"])/gi,
  /\bmachine \S+\s+login \S+\s+password /g,
  /\b(?:echo|printf) (?:-n )?(?=[^\s|]{1,500} ?\| ?(?:sudo -S|[^\n|]{0,200}(?:--password-stdin|--with-token|secret (?:put|set))))/g,
];
/** These carry a credential often enough that a random value after them is taken for one. */
const BEFORE_RANDOM = /(?<![\w-])(?:-[tkpaPKTsw][ =]|Bearer |Basic )/g;

/** The credentials that commands in the text are given. */
export function* credentialArguments(text: string): Generator<Span> {
  const after = (lead: RegExp, within = text, offset = 0) =>
    [...within.matchAll(lead)].flatMap(({ 0: whole, index }) => valueAt(text, offset + index + whole.length) ?? []);
  for (const { command, lead } of LEADS) {
    for (const { 0: program, 1: rest = "", index } of text.matchAll(command)) {
      const values = after(lead, UP_TO_NEXT_COMMAND.exec(rest)?.[0], index + program.length);
      const given = values.filter((value) => !value.text.startsWith("-"));
      // The options after sshpass's own are those of the program that it starts.
      yield* program === "sshpass" ? given.slice(0, 1) : given;
    }
  }
  for (const lead of ANY_PROGRAM) yield* after(lead);
  yield* after(BEFORE_RANDOM).filter(
    ({ text: value }) =>
      !/[\s:]|^\w+\/[a-z]/.test(value) && mayBeRandom(value) && !(isIdentifier(value) && value.length < 16),
  );
}
