import { type Fixture, fixtureFor } from "../../../analysis/prove/fixture.ts";
import type { RuleSet } from "../../../analysis/prove/rules.ts";
import type { Host, Repository } from "../../../host/host.ts";
import { memoize } from "../../../host/lazy.ts";
import { join } from "../../../host/paths.ts";
import type { Session } from "../../../knowledge/agents/session.ts";
import { FRAMEWORKS } from "../../../knowledge/content/tests/frameworks.ts";
import { firstTest, mayHoldTests } from "../../../knowledge/content/tests.lazy.ts";
import { isContentPattern, patternsOf } from "../../../knowledge/policy/policy.ts";

/** A few tests for a file that may hold some, and nothing for any other. */
function sampleFor(path: string, root: string): string {
  const samples = mayHoldTests(path, root) ? FRAMEWORKS.map(({ example }) => `${example[1]}\n`) : [];
  return samples.find((text) => firstTest({ path, text, exists: true }, root)) ?? "";
}

function withSamples(host: Host, root: string, isChosen: (path: string) => boolean): Host {
  function sampleAt(path: string): string | undefined {
    const content = isChosen(path) ? host.read(path) : undefined;
    return content && "problem" in content && content.problem === "unknown" ? sampleFor(path, root) : undefined;
  }
  const withBlobs = memoize(
    (repository: Repository): Repository => ({
      ...repository,
      git(args, input) {
        const name = args[0] === "cat-file" ? args.at(-1)?.match(/^HEAD:(.+)/s)?.[1] : undefined;
        return repository.git(args, input) ?? (name && sampleAt(join(repository.root, name)));
      },
    }),
  );
  return {
    ...host,
    read(path) {
      const text = sampleAt(path);
      return text === undefined ? host.read(path) : { text };
    },
    repository(path) {
      const repository = host.repository(path);
      return repository && withBlobs(repository);
    },
  };
}

/** The snapshot holds no source code, so the few files on which the rules on content are tried get a sample text. */
export function fixtureWithSamples(session: Session, ruleSet: RuleSet): Fixture {
  const patterns = ruleSet.rules.flatMap(patternsOf).filter(isContentPattern);
  if (patterns.length === 0) return fixtureFor(session, ruleSet);
  const sampling = (isChosen: (path: string) => boolean): Fixture =>
    fixtureFor({ ...session, host: withSamples(session.host, ruleSet.root, isChosen) }, ruleSet);
  const chosen = new Set(patterns.flatMap(sampling(() => true).targets));
  return sampling((path) => chosen.has(path));
}
