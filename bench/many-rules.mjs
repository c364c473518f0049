const KINDS = [
  (n) => `deny = [{ effect = "write", paths = ["/services/s${n}/generated/**"] }]`,
  (n) => `deny = [{ effect = "run", commands = ["tool${n} deploy"], without = ["--dry-run"] }]`,
  (n) => `deny = [{ effect = "read", paths = ["*.key${n}"] }]`,
  (n) => `ask = [{ effect = "push", branches = ["release-${n}/*"] }]`,
];

/** A policy of `count` rules on files, commands and branches, numbered from `first`. `top` holds its other keys. */
export function manyRules(count, first = 0, top = "") {
  const rules = Array.from({ length: count }, (_, index) => {
    const n = first + index;
    const words = `say = "Leave number ${n} alone."\nbecause = "Another team owns it."\ninstead = "Ask them."`;
    return `[[rule]]\nid = "rule-${n}"\n${words}\n${KINDS[n % KINDS.length](n)}\n`;
  });
  return [`version = 1\n${top}\n`, ...rules].join("\n");
}
