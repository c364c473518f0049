import { relative } from "../host/paths.ts";
import { isGenerated } from "./below.ts";
import { type Context, emit } from "./context.ts";
import { readable } from "./unknown.ts";

/** The longest script, in any language, that is followed. */
export const MAX_SCRIPT_LENGTH = 1024 * 1024;

/** Whether a file came from a package manager or a build, and this call has not changed it. */
export const isInstalledOrBuilt = ({ world }: Context, file: string | undefined): boolean =>
  file !== undefined && isGenerated(relative(world.start, file)) && world.disk.isUntouched(file);

/** Records text that a limit left unread. The guard asks if that text names something that a rule guards. */
export function leaveUnread(context: Context, text: string, reason: string): void {
  if (isInstalledOrBuilt(context, context.chain.findLast(({ script }) => script)?.script)) return;
  emit(context, { kind: "unparsed", text: readable(text), reason, pastLimit: false });
}
