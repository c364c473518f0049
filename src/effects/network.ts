import { type Context, emit } from "./context.ts";
import { type Flow, unknownFlow } from "./flow.ts";
import { readable, unresolved } from "./unknown.ts";

export const SSH_OPTIONS = "-p= -i= -o= -l= -F= -J= -L= -R= -D= -b= -c= -E= -W= -S= -O= -m= -w= -M?";

/** Whether an operand of git, scp or rsync names another machine: a URL, or `host:path`. */
export const isRemote = (operand: string): boolean => /^(?!file:)[^/:]{2,}:/.test(operand);

/** Contacts the host of a URL, of `user@host:path`, or a bare host. Gives what comes back. */
export function contact(context: Context, address: string): Flow {
  const authority = address.replace(/^[a-z][\w+.-]*:\/\/+/i, "").split(/[/?#\\]/, 1)[0] ?? "";
  const place = authority.slice(authority.lastIndexOf("@") + 1);
  const host = (place.match(/^\[(.*)\]/)?.[1] ?? place.split(":", 1)[0] ?? "").toLowerCase().replace(/\.$/, "");
  if (host) emit(context, { kind: "fetch", host: readable(host), unresolved: unresolved(host) });
  return unknownFlow("a download", [{ kind: "download" }]);
}
