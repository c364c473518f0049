import type { Host } from "../../host/host.ts";
import { join } from "../../host/paths.ts";
import { UserError } from "../../host/user-error.ts";

/** Holds the user's models, trusted folders and transcripts. */
export function ownFolder({ home }: Host): string {
  if (home === undefined) throw new UserError("HOME is not set, and `cerrojo run` keeps its transcripts there.");
  return join(home, ".cerrojo");
}
