// Shares the guard's units out among its bundles. A bundle is read when one of its units is first needed, so where a
// unit lies changes only the speed.

const HOOK = "guard-hook";

/** The files of each bundle but the hook's. The first match counts. */
const FILES = {
  "guard-content": /^src\/knowledge\/content\/.*\.lazy\.ts/,
  "guard-lazy": /\.lazy\.ts$|^src\/effects\/code\/run-code\.ts/,
  "guard-shell": /^src\/effects\/(interpreter\/|programs\/(?!search\.ts)|start\.ts)/,
  "guard-secrets": /^src\/syntax\/formats\/(secrets\.ts|masking\/)|node_modules\/@secretlint\//,
  "guard-parsers":
    /^src\/syntax\/formats\/(yaml|toml|json)\.ts|^src\/knowledge\/policy\/schema|node_modules\/valibot\//,
  "guard-gates": /^src\/apps\/guard\/(gates\/|after\/respond-after\.ts)/,
};
/** Few calls need these, so they take only the units that no other bundle uses. */
const RARE = ["guard-parsers", "guard-lazy", "guard-gates"];

const bundleNaming = ({ file }) => Object.keys(FILES).find((name) => FILES[name].test(file));

/** `roots`, and all that they use short of another bundle's files. */
function reachedFrom(roots) {
  const reached = new Set(roots);
  for (const { uses } of reached) for (const used of uses) if (!bundleNaming(used)) reached.add(used);
  return reached;
}

/** The units of each bundle. A unit of any other file goes with those that use it, or to the hook if several bundles do. */
export function bundlesOf(units, hookEntry) {
  const names = [HOOK, ...Object.keys(FILES)];
  const rootsOf = (name) => (name === HOOK ? [hookEntry] : units.filter((unit) => bundleNaming(unit) === name));
  const reach = new Map(names.map((name) => [name, reachedFrom(rootsOf(name))]));
  function homeOf(unit) {
    const users = names.filter((name) => reach.get(name).has(unit));
    const common = users.filter((name) => !RARE.includes(name));
    return common.length > 1 ? HOOK : (common[0] ?? RARE.find((name) => users.includes(name)));
  }
  return names.map((name) => ({ name: `${name}.cjs`, units: units.filter((unit) => homeOf(unit) === name) }));
}
