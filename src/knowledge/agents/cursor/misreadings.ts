import type { ConfigFile, Misreading } from "../shared/config-file.ts";
import { misnamedServers } from "../shared/server-tables.ts";

export const inServersFile = (file: ConfigFile): Misreading[] => misnamedServers("Cursor", "mcpServers", file);
