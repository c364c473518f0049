import { join } from "../../../host/paths.ts";
import { listed } from "../../../syntax/formats/wording.ts";
import type { Project } from "../project.ts";

/** Other coding agents, and the files that show that a project uses them. */
const MARKS: Readonly<Record<string, string>> = {
  "Amazon Q": ".amazonq",
  Amp: ".amp",
  Antigravity: ".agent/rules .agent/workflows",
  Augment: ".augment .augment-guidelines",
  Cline: ".clinerules .cline",
  Continue: ".continue .continuerules",
  Crush: "crush.json .crush.json CRUSH.md",
  Devin: ".devin",
  Factory: ".factory",
  Goose: ".goosehints",
  Junie: ".junie",
  "Kilo Code": ".kilocode .kilo",
  Kiro: ".kiro",
  OpenHands: ".openhands",
  "Qwen Code": ".qwen QWEN.md",
  "Roo Code": ".roo .roomodes .roorules",
  Trae: ".trae",
  Warp: "WARP.md",
  Windsurf: ".windsurf .windsurfrules",
};

/** A sentence on the agents whose files are here and were not checked. */
export function unreadAgents({ host, root, onlyAgent }: Project): string | undefined {
  if (onlyAgent) return undefined;
  const found = Object.entries(MARKS).flatMap(([title, marks]) => {
    const mark = marks.split(" ").find((name) => host.stat(join(root, name)));
    return mark ? `${title} (${mark})` : [];
  });
  return found.length > 0 ? `Not checked: cerrojo does not read the files of ${listed(found)}.` : undefined;
}
