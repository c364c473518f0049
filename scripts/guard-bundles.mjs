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
  "guard-lazy": [/\.lazy\.ts/, /effects\/code\/run-code\.ts/, /@exodus\/bytes\//],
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
const NAMES = [HOOK, ...Object.keys(FILES)];
/** Few calls need these, so they take only the units that no other bundle uses. */
const RARE = ["guard-git", "guard-parsers", "guard-lazy", "guard-gates"];

const bundleNaming = ({ file }) => Object.keys(FILES).find((name) => FILES[name].some((path) => path.test(file)));

/** `roots`, and all that they use short of another bundle's files. */
function reachedFrom(roots) {
  const reached = new Set(roots);
  for (const { uses } of reached) for (const used of uses) if (!bundleNaming(used)) reached.add(used);
  return reached;
}

/** The bundle of each unit. A unit of any other file goes with those that use it, or to the hook if several bundles do. */
function homesOf(units, entries) {
  const rootsOf = (name) => (name === HOOK ? entries : units).filter((unit) => (bundleNaming(unit) ?? HOOK) === name);
  const reach = new Map(NAMES.map((name) => [name, reachedFrom(rootsOf(name))]));
  function homeOf(unit) {
    const users = NAMES.filter((name) => reach.get(name).has(unit));
    const common = users.filter((name) => !RARE.includes(name));
    return common.length > 1 ? HOOK : (common[0] ?? RARE.find((name) => users.includes(name)));
  }
  return new Map(units.flatMap((unit) => (homeOf(unit) ? [[unit, homeOf(unit)]] : [])));
}

/**
 * Each bundle's `name`, its `units`, and its `code`: a function that gives them. Units are numbered through all bundles.
 *
 * The hook's bundle is always loaded. For each function that is used outside its own bundle, it holds one that forwards
 * to it, so that naming the function, as a table does, loads nothing.
 */
export function bundlesOf(units, entries) {
  const homes = homesOf(units, entries);
  const isForwarded = (used, user) => used.form === "function" && ![HOOK, homes.get(user)].includes(homes.get(used));
  const forwarded = new Set([...homes.keys()].flatMap((user) => user.uses.filter((used) => isForwarded(used, user))));
  const forwarderOf = (unit) => ({ file: "", text: () => `(...args) => $load(${numbers.get(unit)})(...args)` });
  const forwarders = new Map([...forwarded].map((unit) => [unit, forwarderOf(unit)]));
  for (const forwarder of forwarders.values()) homes.set(forwarder, HOOK);

  const lists = NAMES.map((name) => [...homes.keys()].filter((unit) => homes.get(unit) === name));
  const numbers = new Map(lists.flat().map((unit, number) => [unit, number]));
  function codeOf(list) {
    function refer(unit) {
      if (unit.form !== "function") return `$value(${numbers.get(unit)})`;
      const reached = forwarders.get(unit) ?? unit;
      const isOwn = homes.get(reached) === homes.get(list[0]);
      return isOwn ? `$own[${numbers.get(reached) - numbers.get(list[0])}]` : `$hook[${numbers.get(reached)}]`;
    }
    const texts = list.map((unit) => unit.text(refer)).join(",\n");
    return `function ($load, $value, $hook, require) { "use strict"; var $own = [${texts}]; return $own; }`;
  }
  return lists.map((list, at) => ({ name: `${NAMES[at]}.cjs`, units: list, code: codeOf(list) }));
}
