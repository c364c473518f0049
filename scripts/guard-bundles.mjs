// Shares the guard's units out among its bundles. A bundle is read when one of its units is first needed, so where a
// unit lies changes only the speed.

const HOOK = "guard-hook";

/** The files that each bundle holds, but for the hook's. The first match counts. */
const FILES = {
  "guard-content": [
    /knowledge\/content\//,
    /knowledge\/policy\/(match-content|content-scope|versions|requirement)\.ts/,
    /node_modules\/ignore\//,
  ],
  "guard-lazy": [/\.lazy\.ts/, /effects\/code\/run-code\.ts/],
  "guard-git": [
    /host\/machine\/git-(process|filters)\.ts/,
    /effects\/git\/(branches|commit|discard|merge|push|restore|stash|submodules)/,
    /effects\/loss\/(survivors|unsaved|worth)\.ts/,
  ],
  "guard-shell": [/effects\/(interpreter\/|programs\/(?!search\.ts)|start\.ts)/, /unbash\//],
  "guard-secrets": [/syntax\/formats\/(secrets\.ts|masking\/)/, /@secretlint\//],
  "guard-parsers": [/syntax\/formats\/(yaml|toml|json)\.ts/, /knowledge\/policy\/(schema|fields)/, /valibot\//],
  "guard-gates": [/apps\/guard\/(gates\/|after\/respond-after\.ts)/],
};
/** Few calls need these, so they take only the units that no other bundle uses. */
const RARE = ["guard-git", "guard-parsers", "guard-lazy", "guard-gates"];

const bundleNaming = ({ file }) => Object.keys(FILES).find((name) => FILES[name].some((path) => path.test(file)));

/** `roots`, and all that they use short of another bundle's files. */
function reachedFrom(roots) {
  const reached = new Set(roots);
  for (const { uses } of reached) for (const used of uses) if (!bundleNaming(used)) reached.add(used);
  return reached;
}

/** The units of each bundle. A unit of any other file goes with those that use it, or to the hook if several bundles do. */
export function bundlesOf(units, entries) {
  const names = [HOOK, ...Object.keys(FILES)];
  const rootsOf = (name) =>
    name === HOOK ? entries.filter((unit) => !bundleNaming(unit)) : units.filter((unit) => bundleNaming(unit) === name);
  const reach = new Map(names.map((name) => [name, reachedFrom(rootsOf(name))]));
  function homeOf(unit) {
    const users = names.filter((name) => reach.get(name).has(unit));
    const common = users.filter((name) => !RARE.includes(name));
    return common.length > 1 ? HOOK : (common[0] ?? RARE.find((name) => users.includes(name)));
  }
  return names.map((name) => ({ name: `${name}.cjs`, units: units.filter((unit) => homeOf(unit) === name) }));
}
