import { readText } from "../../../host/host.ts";
import { memoize } from "../../../host/lazy.ts";
import { relative } from "../../../host/paths.ts";
import type { Agent } from "../../../knowledge/agents/agent.ts";
import { agents } from "../../../knowledge/agents/all.ts";
import {
  type DefinitionFault,
  type DefinitionFormat,
  lineEndingFault,
} from "../../../knowledge/agents/shared/definitions.ts";
import { type Claim, sharedCause } from "../check.ts";
import { agentChecks } from "../of-agents.ts";
import type { Project } from "../project.ts";

/** One client's reading of a skill, a subagent, a command or a list of servers. */
export interface Reading {
  readonly agent: Agent;
  readonly kind: DefinitionFormat["kind"];
  readonly foundAs: string;
  /** The real path. */
  readonly file: string;
  readonly text: string;
  readonly fault?: DefinitionFault;
  /** The file was written for this client, and is not one that it happens to find. */
  readonly isMeantForIt: boolean;
}

export const ownerOf = ({ root }: Project, path: string): Agent | undefined =>
  agents.find(({ ownPaths }) => ownPaths.test(relative(root, path)));

export const readings = memoize((project: Project): readonly Reading[] => {
  const { host, root } = project;
  const all = agentChecks.flatMap(({ agent, definitions = [] }) =>
    definitions.flatMap(({ kind, filesIn, faultIn }) =>
      filesIn(host, root).flatMap((path) => {
        const [file, text] = [host.realPath(path), readText(host, path)];
        if (file === undefined || text === undefined) return [];
        const fault = faultIn({ host, root, path, text }) ?? lineEndingFault(text);
        return { agent, kind, foundAs: path, file, text, fault };
      }),
    ),
  );
  const loadedBySome = new Set(all.filter(({ fault }) => !fault).map(({ foundAs }) => foundAs));
  return all.map((reading) => {
    const { agent, foundAs } = reading;
    const owner = ownerOf(project, foundAs);
    const isInUse = project.agentsInUse().includes(agent);
    // In a shared folder, a file that no client can load is a fault, whichever client the team uses.
    const isLostToAll = !loadedBySome.has(foundAs);
    return { ...reading, isMeantForIt: owner ? owner === agent : isInUse || isLostToAll };
  });
});

/** Skills are copied from one agent's folder to the next, so their faults are grouped whichever check finds them. */
export function causeOf(kind: Reading["kind"], fault: DefinitionFault): Pick<Claim, "cause" | "change"> {
  if (kind !== "skill") return { cause: `${kind} ${fault.kind}`, change: fault.fix };
  if (fault.kind === "header" || fault.kind === "yaml") return sharedCause("skill header");
  return fault.kind === "place" ? sharedCause("skill place") : { cause: `skill ${fault.kind}`, change: fault.kind };
}

/** The faults worth reporting. Only the agent that owns a folder may call a file in it misplaced. */
export const faultsThatCount = (project: Project): Reading[] =>
  readings(project).filter(
    ({ agent, file, fault, isMeantForIt }) =>
      fault && isMeantForIt && (fault.kind !== "place" || (ownerOf(project, file) ?? agent) === agent),
  );
