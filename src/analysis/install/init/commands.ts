import { type Host, isFile, readText } from "../../../host/host.ts";
import { join } from "../../../host/paths.ts";
import { isRecord, parseJson } from "../../../syntax/formats/json.ts";
import { packageScripts } from "../../../syntax/formats/package-scripts.ts";
import { nodeManager, runnerTasks } from "../tasks.ts";

/** The commands that a project's own files show it to have. */
interface ProjectCommands {
  readonly install?: string;
  /** For CI, on a machine with only Node and Python. */
  readonly cleanInstall?: string;
  readonly build?: string;
  readonly test?: string;
  readonly lint?: string;
}

const JOBS = ["build", "test", "lint"] as const;

const BY_FILE: Readonly<Record<string, ProjectCommands>> = {
  "Cargo.toml": { build: "cargo build", test: "cargo test", lint: "cargo clippy" },
  "go.mod": { build: "go build ./...", test: "go test ./...", lint: "go vet ./..." },
  "uv.lock": { install: "uv sync", cleanInstall: "pipx install uv && uv sync" },
  "poetry.lock": { install: "poetry install", cleanInstall: "pipx install poetry && poetry install" },
  "requirements.txt": { install: "pip install -r requirements.txt", cleanInstall: "pip install -r requirements.txt" },
  "composer.json": { install: "composer install" },
  gradlew: { build: "./gradlew build", test: "./gradlew test" },
  "pom.xml": { build: "mvn package", test: "mvn test" },
  "mix.exs": { install: "mix deps.get", test: "mix test" },
};

const jobsOf = (has: (job: string) => boolean, prefix: string): ProjectCommands =>
  Object.fromEntries(JOBS.filter(has).map((job) => [job, `${prefix} ${job}`]));

function nodeCommands(host: Host, root: string): ProjectCommands {
  const { value } = parseJson(readText(host, join(root, "package.json")) ?? "");
  if (!isRecord(value)) return {};
  const manager = nodeManager(host, root, value);
  const scripts = packageScripts(value);
  const has = (job: string): boolean => scripts.get(job)?.includes("no test specified") === false;
  const name = manager?.name ?? "npm";
  return { install: `${name} install`, cleanInstall: manager?.clean ?? "npm install", ...jobsOf(has, `${name} run`) };
}

function pythonCommands(host: Host, root: string): ProjectCommands {
  const has = (name: string): boolean => isFile(host, join(root, name));
  const usesPytest = has("pytest.ini") || readText(host, join(root, "pyproject.toml"))?.includes("pytest");
  const runner = has("uv.lock") ? "uv run " : has("poetry.lock") ? "poetry run " : "";
  return usesPytest ? { test: `${runner}pytest` } : {};
}

function rubyCommands(host: Host, root: string): ProjectCommands {
  const has = (name: string): boolean => isFile(host, join(root, name));
  if (!has("Gemfile")) return {};
  const test = has(".rspec") ? "bundle exec rspec" : has("bin/rails") ? "bin/rails test" : undefined;
  return {
    install: "bundle install",
    ...(test && { test }),
    ...(has(".rubocop.yml") && { lint: "bundle exec rubocop" }),
  };
}

function runnerCommands(host: Host, root: string): ProjectCommands {
  const jobs = (runner: "make" | "just"): ProjectCommands => {
    const names = runnerTasks(host, root, runner);
    return jobsOf((job) => names.includes(job), runner);
  };
  return { ...jobs("just"), ...jobs("make") };
}

/** A package.json often serves only the front end of a project in another language, so both count. */
function languageCommands(host: Host, root: string): ProjectCommands[] {
  const byFile = Object.entries(BY_FILE).flatMap(([file, commands]) =>
    isFile(host, join(root, file)) ? commands : [],
  );
  return [
    rubyCommands(host, root),
    Object.assign({}, ...byFile.reverse(), pythonCommands(host, root)),
    nodeCommands(host, root),
  ];
}

/** The task runner's command for a job, or else that of each language. */
export function commandsFor(host: Host, root: string, job: keyof ProjectCommands): string[] {
  const own = runnerCommands(host, root)[job];
  return own ? [own] : languageCommands(host, root).flatMap((commands) => commands[job] ?? []);
}
