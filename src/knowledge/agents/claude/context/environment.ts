import type { Session } from "../../session.ts";
import { setting } from "../settings/files.ts";

/** A variable as the client sees it: `env` in settings wins over the process's. */
export function variable(session: Session, name: string): string | undefined {
  const set = setting(session, ["env", name])?.value;
  return set === undefined ? session.host.env[name] : String(set);
}

export const isSwitchedOn = (session: Session, name: string): boolean =>
  /^(?:1|true|yes|on)$/i.test(variable(session, name)?.trim() ?? "");
