// Why a pattern that the schema accepts can never match. These are findings of `check` and not errors of the format,
// because a stored policy must keep opening.

/** For names in which `*` is the only wildcard. */
export function deadName(names: readonly string[] = []): string | undefined {
  const name = names.find((one) => /[\s?[\]()|^$\\]|^!/.test(one));
  return name && `no name fits \`${name}\`. The only wildcard here is *, and each name is an item of its own`;
}

export function deadBranch(branches: readonly string[] = []): string | undefined {
  const name = branches.find((one) => /^(origin|refs\/tags|refs\/remotes)\//.test(one));
  return name ? `\`${name}\` is not a branch's own name, such as \`main\`` : deadName(branches);
}

export function deadPath({
  paths,
  except = [],
}: {
  paths?: readonly string[];
  except?: readonly string[];
}): string | undefined {
  if (except.includes("**") || except.includes("*"))
    return except.some((path) => path.startsWith("!")) ? undefined : "`except` takes every file out";
  if (!paths) return undefined;
  if (paths.every((path) => path.startsWith("!") || except.includes(path)))
    return "each of its `paths` is negated or also in `except`, so no file is left";
  const path = paths.find((one) => /\/\.\.(\/|$)|^~\w+\/|^\$\{?[A-Z_]+\}?\/|^\^|^[A-Z]:\//.test(one));
  return path && `no file fits \`${path}\`. A path is a gitignore pattern from the policy's folder, or from ~/`;
}
