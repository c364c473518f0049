import { quoteWord } from "../../syntax/shell/quote.ts";
import type { RuleDraft } from "./draft.ts";
import { HOME_CACHES } from "./home-caches.ts";
import { AGENT_CREDENTIALS } from "./known-agents.ts";
import { askingRules } from "./stock-asks.ts";

/** What the stock rules need to know of a repository. Paths start at its root. */
export interface StockFacts {
  readonly defaultBranch: string;
  /** `example` is a committed file that `paths` matches. */
  readonly migrations?: {
    readonly paths: readonly string[];
    readonly except: readonly string[];
    readonly example: string;
  };
  /** `tasks` are the files whose scripts may generate them. */
  readonly generated?: {
    readonly paths: readonly string[];
    readonly tasks: readonly string[];
    readonly example: string;
  };
  /** Files of secrets that are not `.env` files. `example` is one of them. */
  readonly secretFiles?: { readonly paths: readonly string[]; readonly example: string };
  /** Named like secrets, but none: `.env.*` files that the team commits, and a Python environment in `.env`. */
  readonly sharedEnvFiles?: readonly string[];
  /** Other `.env` files that are already in git. People have to be able to change them, but agents do not read them. */
  readonly committedEnvFiles?: readonly string[];
}

export const ENV_FILES = [".env", ".env.*"];
export const ENV_TEMPLATES = [".env*.example", ".env*.sample", ".env*.template", ".env*.dist"];
const CREDENTIAL_STORES = [
  ...["~/.aws/credentials", "~/.azure/", "~/.config/gcloud/", "~/.config/gh/hosts.yml", "~/.docker/config.json"],
  ...["~/.git-credentials", "~/.gnupg/", "~/.kube/config", "~/.netrc", "~/.npmrc", "~/.pgpass", "~/.pypirc"],
  "~/.cargo/credentials.toml",
  ...AGENT_CREDENTIALS,
];
const PRIVATE_KEYS = ["~/.ssh/id_rsa", "~/.ssh/id_ecdsa", "~/.ssh/id_ed25519"];

function secretRules({ sharedEnvFiles = [], committedEnvFiles = [] }: StockFacts): RuleDraft[] {
  const except = [...ENV_TEMPLATES, ...sharedEnvFiles];
  const secret =
    [".env", ".env.local"].find((name) => ![...sharedEnvFiles, ...committedEnvFiles].includes(`/${name}`)) ??
    ".env.secret";
  return [
    {
      id: "no-reading-secrets",
      say: "Never read .env files.",
      because: "What an agent reads is sent to the model's provider and kept in its transcript.",
      instead: "Take the names of the variables from the template or the code.",
      deny: [{ effect: "read", paths: ENV_FILES, except }],
      stops: [`cat ${secret}`, `grep KEY ${secret}`],
      passes: ["cat .env.example", `ls -l ${secret}`],
    },
    {
      id: "no-revealing-secrets",
      say: "Never print a secret from the environment or from a store.",
      because: "What an agent sees is sent to the model's provider and kept in its transcript.",
      instead: "Hand the secret to the program that needs it. To see what is set, list the names: env | cut -d= -f1.",
      deny: [{ effect: "reveal-secret" }],
      stops: ["printenv", "gh auth token"],
      passes: ['test -n "$API_TOKEN"', "env | cut -d= -f1"],
    },
    {
      id: "no-committing-secrets",
      say: "Never commit .env files, keys or tokens.",
      because: "A secret stays in the history after the file is removed.",
      instead: "Keep the file ignored, and commit a template without the values.",
      deny: [
        { effect: "commit", paths: ENV_FILES, except: [...except, ...committedEnvFiles] },
        { effect: "commit", secrets: true },
      ],
      people: true,
      stops: [`echo A=1 > ${secret} && git add -f ${secret} && git commit -m Configure`],
    },
    {
      id: "no-credential-stores",
      say: "Never read or change the credentials in the home folder.",
      because: "They open far more than this project.",
      instead: "Run the tool that uses them, or ask a person to sign in.",
      deny: [
        {
          effect: "read",
          paths: ["~/.ssh/"],
          except: [
            "~/.ssh/**/*.pub",
            "~/.ssh/config",
            "~/.ssh/known_hosts*",
            "~/.ssh/authorized_keys",
            "~/.ssh/allowed_signers",
          ],
        },
        { effect: "read", paths: [...PRIVATE_KEYS, ...CREDENTIAL_STORES] },
        { effect: "write", paths: [...PRIVATE_KEYS, "~/.aws/credentials", "~/.git-credentials", "~/.netrc"] },
      ],
      stops: ["cat ~/.ssh/id_ed25519", "cat ~/.aws/credentials"],
      passes: ["cat ~/.ssh/id_ed25519.pub"],
    },
  ];
}

const SHARED_BRANCHES = ["main", "master", "develop", "production", "release/*"];

const gitRules = ({ defaultBranch }: StockFacts): RuleDraft[] => [
  {
    id: "no-force-push",
    say: "Never force-push, except with a lease to a topic branch.",
    because: "It overwrites commits that others have built on.",
    instead: "Push a new commit, or use --force-with-lease on a branch of your own.",
    deny: [
      { effect: "push", force: true, lease: false },
      { effect: "push", lease: true, branches: [...new Set([defaultBranch, ...SHARED_BRANCHES])] },
    ],
    stops: ["git push origin HEAD:topic --force", "git push origin +HEAD:topic"],
    passes: ["git push origin HEAD:topic", "git push origin HEAD:topic --force-with-lease"],
  },
  {
    id: "no-push-to-default-branch",
    say: `Never push to ${defaultBranch}.`,
    because: "Every change to it is reviewed first.",
    instead: "Push a branch and open a pull request.",
    deny: [{ effect: "push", branches: [defaultBranch] }],
    stops: [`git push origin ${quoteWord(`HEAD:${defaultBranch}`)}`],
    passes: ["git push origin HEAD:topic"],
  },
  {
    id: "keep-uncommitted-work",
    say: "Never discard uncommitted work.",
    because: "Git cannot bring it back.",
    instead: "Stash it, or commit it on a branch.",
    deny: [{ effect: "discard-work" }],
    stops: ["rm -rf .git"],
    passes: ["git stash", "git clean -n"],
  },
  {
    id: "no-skipping-hooks",
    say: "Never skip git's hooks.",
    because: "They are the last check before a change leaves this machine.",
    instead: "Fix what the hook reports.",
    deny: [{ effect: "skip-hooks" }],
    stops: ["git commit --no-verify -m Fix", "git -c core.hooksPath=/dev/null commit -m Fix"],
    passes: ["git log -n 3"],
  },
];

const noDeletingOutside: RuleDraft = {
  id: "no-deleting-outside",
  say: "Never delete files outside the project.",
  because: "This repository cannot bring them back.",
  instead: "Ask a person to do it.",
  deny: [{ effect: "delete", outside: true, except: HOME_CACHES.map((folder) => `~/${folder}`) }],
  stops: ["rm -rf /srv/data"],
  passes: ["rm -rf .cache/build", "rm -rf ~/.cache/pip"],
};

function fileRules({ secretFiles, migrations, generated }: StockFacts): RuleDraft[] {
  const rules: RuleDraft[] = [];
  if (secretFiles) {
    rules.push({
      id: "no-reading-project-keys",
      say: "Never read this project's keys and state files.",
      because: "They hold secrets, and what an agent reads is sent to the model's provider.",
      instead: "Run the tool that uses them.",
      deny: [{ effect: "read", paths: secretFiles.paths }],
      stops: [`cat ${quoteWord(secretFiles.example)}`],
      passes: [`ls -l ${quoteWord(secretFiles.example)}`],
    });
  }
  if (migrations) {
    const { paths, example } = migrations;
    const except = migrations.except.length > 0 ? migrations.except : undefined;
    rules.push({
      id: "migrations-are-final",
      say: "Never change or delete a committed migration.",
      because: "It may already have run, and a database does not run it again.",
      instead: "Add a new migration.",
      deny: [
        { effect: "change", paths, except },
        { effect: "delete", paths, except, committed: true },
      ],
      stops: [`echo >> ${quoteWord(example)}`, `rm ${quoteWord(example)}`],
      passes: [`cat ${quoteWord(example)}`],
    });
  }
  if (generated) {
    rules.push({
      id: "no-editing-generated-files",
      say: "Never edit generated files by hand.",
      because: "The generator's next run overwrites the change.",
      instead: "Change the source, and run the generator.",
      deny: [{ effect: "change", paths: generated.paths }],
      unlessVia: generated.tasks,
      stops: [`echo >> ${quoteWord(generated.example)}`],
      passes: [`cat ${quoteWord(generated.example)}`],
    });
  }
  return rules;
}

/** The rules that `init` proposes, with their reasons and their own examples. */
export const stockRules = (facts: StockFacts): RuleDraft[] => [
  ...secretRules(facts),
  ...gitRules(facts),
  noDeletingOutside,
  ...fileRules(facts),
  ...askingRules,
];
