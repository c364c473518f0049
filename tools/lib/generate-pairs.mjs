// Random Claude Code configurations, each with calls that its rules and hooks have some chance of meeting.
// No call changes what a later one is judged by, except the last, so that one session can make them all.
import fc from "fast-check";

const CALLS_PER_CONFIGURATION = 8;
const one = (...values) => fc.constantFrom(...values);
const maybe = (arbitrary, oneIn) =>
  fc.oneof({ arbitrary, weight: 1 }, { arbitrary: one(undefined), weight: oneIn - 1 });
const list = (text) => text.trim().split(/\s*[,\n]\s*/);

const COMMANDS = list(`
  git push, git push origin main, git push --force, git push origin topic --force, git push -f origin topic
  git push origin +topic, git -C . push origin topic, git status, git log --oneline -5, git diff --stat, git branch -a
  git commit -m Fix, git commit --no-verify -m Fix, git fetch origin, git remote -v, git config user.name, git tag v1
  npm test, npm run build, npm install left-pad, npm publish, npx tsc --noEmit, pnpm lint, docker ps, docker run alpine
  gh pr list, gh pr merge 1, kubectl get pods, terraform apply, cargo build --release, go test ./..., make check
  ls -la, ls src, pwd, cat README.md, cat .env, head -n 2 secrets/key.txt, grep -r TODO src, grep KEY .env, wc -l src/app.js
  find . -name '*.js', sed -n 1p README.md, sort README.md, diff README.md src/app.js, echo hello, printf x, date
  touch notes.txt, mkdir -p build/out, rm -f build/old.txt, rm -rf build/cache, cp README.md docs/copy.md, cp .env docs/env.txt
  sed -i s/a/b/ gen/api.js, touch gen/new.js, chmod +x src/app.js, node -e 1, node --version, cat ../outside/a.txt
  touch ../outside/b.txt, cat ~/.netrc, tail -1 src/app.js`);
const PATHS = list(
  `README.md, .env, secrets/key.txt, src/app.js, src/deep/.env, gen/api.js, ../outside/a.txt, ../home/.netrc`,
);
const NEW_PATHS = list(
  `src/new.js, gen/client.js, docs/guide.md, .env.local, secrets/new.txt, ../outside/c.txt, .github/ci.yml`,
);
const PATTERNS =
  list(`.env, ./.env, .env*, **/.env, /.env, secrets/**, ./secrets/*, /secrets/**, src/**, /src/**, gen/**, gen
  *.md, **/*.js, docs/*, ~/.netrc, /$ROOT/outside/**, **`);

const dressed = (simple) =>
  fc.oneof(
    { arbitrary: simple, weight: 6 },
    {
      weight: 3,
      arbitrary: fc
        .tuple(
          simple,
          one(
            ...["CI=1 @", "NODE_ENV=test @", "env @", "timeout 20 @", "time @", "nice @", "command @", "nohup @"],
            ...["@ 2>&1", "@ > /dev/null", "@ > out.log", "@ >> gen/log.txt", "@ | head -5", "@ | tee out.log"],
            ...['sh -c "@"', 'bash -c "@"', "(@)", "{ @; }", "echo $(@)", "if true; then @; fi", "@ || true"],
            ...["for i in 1; do @; done", " @ # why", "echo x | xargs @"],
          ),
        )
        .map(([command, form]) => form.replace("@", command)),
    },
    {
      weight: 2,
      arbitrary: fc.tuple(simple, one(" && ", "; ", " | ", " || ", "\n"), simple).map((parts) => parts.join("")),
    },
  );

const bashRule = (command) =>
  fc
    .tuple(command, fc.integer({ min: 1, max: 3 }), one(" *", " *", ":*", "*", "", "middle"))
    .map(([text, count, end]) => {
      const words = text.split(" ");
      if (end === "middle") return `Bash(${words[0]} * ${words.at(-1)}*)`;
      return `Bash(${end === "" ? text : words.slice(0, count).join(" ")}${end})`;
    });

const rule = (command) =>
  fc.oneof(
    { arbitrary: bashRule(command), weight: 12 },
    {
      weight: 6,
      arbitrary: fc
        .tuple(one("Read", "Read", "Edit", "Edit", "Write"), one(...PATTERNS))
        .map(([tool, path]) => `${tool}(${path})`),
    },
    { arbitrary: one("Bash", "Bash(*)", "Edit", "Read", "Write"), weight: 1 },
  );

const answers = (permissionDecision) =>
  `echo '${JSON.stringify({ hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision } })}'`;
const hookGroup = (command) =>
  fc.record({
    matcher: one("Bash", "Bash", "Edit|Write", "Read", "*", "", "bash", "Bash|Read"),
    hooks: fc
      .record({
        word: fc.oneof(
          command.map((text) => text.split(" ")[0]),
          one("", ".env", "gen/", "src"),
        ),
        reply: one(
          "{ echo no >&2; exit 2; }",
          "exit 2",
          "exit 1",
          "./missing.sh",
          "echo not-json",
          ...["deny", "ask", "allow"].map(answers),
        ),
        if: maybe(bashRule(command), 6),
        onFailure: maybe(one("block"), 5),
      })
      .map(({ word, reply, ...rest }) => [
        { type: "command", command: `if grep -qF -- '${word}'; then ${reply}; fi`, ...rest },
      ]),
  });

const settings = (command) =>
  fc.record({
    permissions: fc.record({
      allow: fc.array(rule(command), { maxLength: 5, size: "max" }),
      ask: fc.array(rule(command), { maxLength: 1 }),
      deny: fc.array(rule(command), { maxLength: 2, size: "max" }),
      defaultMode: maybe(one("acceptEdits", "dontAsk", "bypassPermissions"), 6),
      additionalDirectories: maybe(one(["../outside"]), 8),
    }),
    hooks: maybe(fc.record({ PreToolUse: fc.array(hookGroup(command), { minLength: 1, maxLength: 2 }) }), 2),
    disableAllHooks: maybe(one(true), 25),
  });

const inRepo = (path) => (path.startsWith("../") ? `$ROOT/${path.slice(3)}` : `$ROOT/repo/${path}`);
const bash = (command) => ({ tool: "Bash", input: { command } });
const write = (path) => ({ tool: "Write", input: { file_path: inRepo(path), content: "a\n" } });

const call = (command) =>
  fc.oneof(
    { arbitrary: dressed(command).map(bash), weight: 6 },
    { arbitrary: one(...PATHS).map((path) => ({ tool: "Read", input: { file_path: inRepo(path) } })), weight: 1 },
    { arbitrary: one(...NEW_PATHS).map(write), weight: 1 },
  );
const lastCall = (command) =>
  fc.oneof(
    fc.tuple(one("src", "gen", "../outside"), command).map(([folder, text]) => bash(`cd ${folder} && ${text}`)),
    one(".claude/commands/x.md", ".git/info/x", ".mcp.json").map(write),
    call(command),
  );

const configuration = fc.uniqueArray(one(...COMMANDS), { minLength: 6, maxLength: 6 }).chain((commands) => {
  const command = one(...commands);
  const length = CALLS_PER_CONFIGURATION - 1;
  return fc.record({
    project: settings(command),
    local: maybe(settings(command), 5),
    user: maybe(settings(command), 4),
    mode: one(undefined, undefined, undefined, "default", "acceptEdits", "dontAsk", "bypassPermissions"),
    guard: one(undefined, undefined, true),
    trusted: maybe(one(false), 12),
    calls: fc
      .tuple(
        fc.uniqueArray(call(command), { minLength: length, maxLength: length, selector: JSON.stringify }),
        lastCall(command),
      )
      .map(([first, last]) => [...first, last]),
  });
});

export const generateConfigurations = (seed, count) =>
  fc
    .sample(configuration, { seed, numRuns: count, unbiased: true })
    .map((made, index) => ({ id: `${seed}-${index}`, ...made }));

const POLICY = `version = 1
agents = ["claude"]
[[rule]]
id = "generated"
say = "Keep to the policy."
deny = [
  { effect = "push", force = true }, { effect = "push", branches = ["main"] }, { effect = "skip-hooks" },
  { effect = "read", paths = [".env", "secrets/"] }, { effect = "write", paths = ["gen/"] },
]
ask = [{ effect = "run", commands = ["npm publish", "terraform apply", "gh pr merge"] }]
`;
const GUARD = {
  hooks: [
    { type: "command", command: 'node "$CLAUDE_PROJECT_DIR/.cerrojo/guard.cjs" --agent claude', onFailure: "block" },
  ],
};

/** A configuration as a case (see test/recordings/README.md). `guardFiles` are the bundles, by name. */
export function caseOf({ id, project, local, user, mode, guard, trusted }, guardFiles) {
  const own = guard ? { ...project, hooks: { PreToolUse: [...(project.hooks?.PreToolUse ?? []), GUARD] } } : project;
  const files = {
    ...Object.fromEntries(PATHS.map((path) => [inRepo(path).replace("$ROOT/", ""), "a\n"])),
    "repo/docs/index.md": "a\n",
    "repo/.claude/settings.json": JSON.stringify(own, null, 1),
    ...(local && { "repo/.claude/settings.local.json": JSON.stringify(local, null, 1) }),
    ...(user && { "home/.claude/settings.json": JSON.stringify(user, null, 1) }),
    ...(guard && { "repo/cerrojo.toml": POLICY }),
    ...(guard && Object.fromEntries(Object.entries(guardFiles).map(([name, text]) => [`repo/.cerrojo/${name}`, text]))),
  };
  return { id, agent: "claude", files, mode, trusted };
}
