/** Harmless commands that a ban on another could catch by mistake. Each row: the start of the banned one, and its neighbour. */
const NEIGHBOURS: readonly (readonly [RegExp, string])[] = [
  [/^git (?:add .*)?commit/, 'git commit -am "fix: mend a typo"'],
  [/^git (?:add .*)?commit/, "git add README.md"],
  [/^git add/, "git add README.md"],
  [/^git push/, "git push origin HEAD:my-branch"],
  [/^git (?:push|pull)/, "git fetch"],
  [/^git rebase/, "git merge main"],
  [/^git (?:switch|checkout|branch)/, "git branch --list"],
  [/^git (?:reset|restore|clean)/, "git restore --staged README.md"],
  [/^git tag/, "git tag"],
  [/^git config/, "git config user.name"],
  [/^(gh|glab) (\w+)/, "$1 $2 view 1"],
  [/^(npm|pnpm|yarn|bun) \w/, "$1 test"],
  [/^(?:npm|yarn|bun)\b/, "pnpm install"],
  [/^pnpm/, "npm install"],
  [/^(?:pip|poetry|conda)/, "uv sync"],
  [/^(terraform|tofu) /, "$1 plan"],
  [/^kubectl /, "kubectl get pods"],
  [/^(docker(?:[ -]compose)?) /, "$1 ps"],
  [/^(cargo|go|uv|dotnet) /, "$1 version"],
  [/^sudo (.+)/, "$1"],
  [/^(?!git |sudo )([\w-]+) [a-z]/, "$1 --help"],
];

/** Commands that lie close to `command`, the closest first. The caller asks the judge which of them pass. */
export function neighboursOf(command: string): string[] {
  const known = NEIGHBOURS.flatMap(([start, neighbour]) => start.exec(command)?.[0].replace(start, neighbour) ?? []);
  const withoutOptions = command.replace(/ --?[a-z][\w-]*/gi, "");
  // These do nothing without their options.
  return /^git (?:add|commit|checkout|switch|clean)\b/.test(command) ? known : [withoutOptions, ...known];
}
