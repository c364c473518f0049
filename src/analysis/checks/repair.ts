import { destinationOf } from "../../host/destination.ts";
import type { FileEdit } from "../../host/file-edit.ts";
import { type Host, readText } from "../../host/host.ts";
import { isInside } from "../../host/paths.ts";
import { applyTextEdits, type TextEdit } from "../../syntax/formats/text-edit.ts";
import { withEdits } from "../install/edits.ts";
import { checks } from "./all.ts";
import type { Finding, Repair } from "./check.ts";
import type { Project } from "./project.ts";
import { runChecks } from "./run.ts";

export interface RepairPlan {
  /** Writes come before deletions, so that a move that is cut short loses nothing. */
  readonly edits: readonly FileEdit[];
  readonly repaired: readonly Finding[];
}

/** Repairs can overlap. Each round applies those that do not, and the checks then run again. */
const MOST_ROUNDS = 8;

function isPossible({ host, root }: Project, repair: Repair): boolean {
  const isFree = (path: string): boolean => !host.stat(path) && !host.linkTarget(path);
  const isOurs = (path: string): boolean => isInside(root, destinationOf(host, path) ?? "/");
  if (!isOurs(repair.file)) return false;
  if ("create" in repair) return isFree(repair.file);
  if ("executable" in repair) return !isFree(repair.file);
  // Bytes that are not UTF-8 were replaced on reading, and would be lost on writing.
  const isText = readText(host, repair.file)?.includes("\uFFFD") === false;
  return (
    isText && ("edits" in repair || (!host.linkTarget(repair.file) && isOurs(repair.moveTo) && isFree(repair.moveTo)))
  );
}

const inFileOrder = (a: Finding, b: Finding): number => a.at.file.localeCompare(b.at.file) || a.at.line - b.at.line;

const touches = (a: TextEdit, b: TextEdit): boolean => a.start <= b.end && b.start <= a.end;

/** The repairs of one round, by the real path of each file that they touch. */
class Round {
  readonly #host: Host;
  readonly #byFile = new Map<string, Repair[]>();

  constructor(host: Host) {
    this.#host = host;
  }

  #real(path: string): string {
    return destinationOf(this.#host, path) ?? path;
  }

  #filesOf(repair: Repair): string[] {
    return ("moveTo" in repair ? [repair.file, repair.moveTo] : [repair.file]).map((path) => this.#real(path));
  }

  #collides(repair: Repair): boolean {
    const collidesWith = (other: Repair): boolean =>
      !("edits" in repair && "edits" in other) || repair.edits.some((a) => other.edits.some((b) => touches(a, b)));
    return this.#filesOf(repair).some((file) => this.#byFile.get(file)?.some(collidesWith));
  }

  /** All of a finding's repairs, or none. */
  take(repairs: readonly Repair[]): boolean {
    if (repairs.some((repair) => this.#collides(repair))) return false;
    for (const repair of repairs) {
      for (const file of this.#filesOf(repair)) this.#byFile.set(file, [...(this.#byFile.get(file) ?? []), repair]);
    }
    return true;
  }

  *edits(): Generator<FileEdit> {
    for (const [path, repairs] of this.#byFile) {
      const move = repairs.find((repair) => "moveTo" in repair);
      const source = move ? this.#real(move.file) : path;
      if (move && source === path) {
        yield { kind: "delete", path };
        continue;
      }
      const all = move ? (this.#byFile.get(source) ?? []) : repairs;
      const executable = all.some((repair) => "executable" in repair) || (this.#host.stat(source)?.executable ?? false);
      const before = all.find((repair) => "create" in repair)?.create ?? readText(this.#host, source) ?? "";
      const text = applyTextEdits(
        before,
        all.flatMap((repair) => ("edits" in repair ? repair.edits : [])),
      );
      yield all.every((repair) => "executable" in repair)
        ? { kind: "mode", path, executable }
        : { kind: "write", path, text, executable };
    }
  }
}

/** The edits of one finding's repairs. Empty when they cannot be made safely. */
export function editsFor(project: Project, { repairs = [] }: Finding): FileEdit[] {
  const round = new Round(project.host);
  return repairs.every((repair) => isPossible(project, repair)) && round.take(repairs) ? [...round.edits()] : [];
}

/** Removes from `originals`, and returns, the one that `finding` was before earlier repairs moved its line. */
function takeOriginal(originals: Finding[], finding: Finding): Finding {
  const isSame = ({ at, message }: Finding): boolean => at.file === finding.at.file && message === finding.message;
  const index = originals.includes(finding) ? originals.indexOf(finding) : originals.findIndex(isSame);
  return index === -1 ? finding : (originals.splice(index, 1)[0] ?? finding);
}

/** What `--fix` would do. `open` opens the project on a host, and `isWanted` picks the findings to repair. */
export function planRepairs(
  world: Host,
  open: (world: Host) => Project,
  isWanted: (finding: Finding) => boolean,
): RepairPlan {
  const edits = new Map<string, FileEdit>();
  const repaired: Finding[] = [];
  /** The findings of the first round that are not repaired yet. Their lines are those of the files as they are. */
  let waiting: Finding[] | undefined;
  let asked = checks;
  for (let rounds = 0; rounds < MOST_ROUNDS; rounds++) {
    const project = open(edits.size > 0 ? withEdits(world, [...edits.values()]) : world);
    const round = new Round(project.host);
    // The places of one claim share its repairs, and two claims may ask for the same one.
    const taken = new Set<string>();
    const found = runChecks(project, asked).findings.filter((finding) => finding.repairs?.length && isWanted(finding));
    waiting ??= [...found];
    asked = asked.filter((check) => found.some(({ code }) => code === check.code));
    for (const finding of found) {
      const { repairs = [] } = finding;
      const key = JSON.stringify(repairs);
      if (!repairs.every((repair) => isPossible(project, repair))) continue;
      if (!taken.has(key) && !round.take(repairs)) continue;
      taken.add(key);
      repaired.push(takeOriginal(waiting, finding));
    }
    if (taken.size === 0) break;
    for (const edit of round.edits()) {
      const earlier = edits.get(edit.path);
      edits.set(edit.path, edit.kind === "mode" && earlier?.kind === "write" ? { ...earlier, executable: true } : edit);
    }
  }
  const isDeletion = ({ kind }: FileEdit): number => Number(kind === "delete");
  return {
    edits: [...edits.values()].sort((a, b) => isDeletion(a) - isDeletion(b)),
    repaired: repaired.sort(inFileOrder),
  };
}
