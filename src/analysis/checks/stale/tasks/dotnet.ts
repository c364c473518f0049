import type { Claim } from "../../check.ts";
import { filesNamed, textOf } from "../../manifests.ts";
import type { Project } from "../../project.ts";
import { filesInUse } from "../files-in-use.ts";
import { locatedIn } from "../paths/locate.ts";
import { isBelow, parentOf } from "../tree.ts";

const PROJECT_FILE = /\.[cf]sproj$|(?:^|\/)Directory\.Build\.(?:props|targets)$/;
/** Other SDKs, imported files and test frameworks can each make a program of a project. */
const MAY_BE_PROGRAM = /<OutputType>\s*(?!Library)|Sdk="(?!Microsoft\.NET\.Sdk")|<Import |<Sdk |Test|xunit|TUnit/i;

/** `dotnet run --project` of a library, as after the program has moved to a project of its own. */
export function* librariesRun(project: Project): Generator<Claim> {
  for (const file of filesInUse(project).filter(({ markdown }) => markdown.text.includes("dotnet run"))) {
    const { text, lineAt } = file.markdown;
    for (const { start, readings, written } of locatedIn(project, file)) {
      if (!text.endsWith("dotnet run --project ", start)) continue;
      const all = filesNamed(project, PROJECT_FILE);
      const own = all.find(
        (path) => path.endsWith("proj") && (readings.includes(path) || readings.includes(parentOf(path))),
      );
      if (own === undefined) continue;
      const inherited = all.filter((path) => !path.endsWith("proj") && isBelow(parentOf(path), own));
      if ([own, ...inherited].some((path) => MAY_BE_PROGRAM.test(textOf(project, path)))) continue;
      const message = `\`dotnet run --project ${written}\` fails: ${own} builds a library.`;
      yield { at: { file: file.path, line: lineAt(start) }, message, fix: "name the project that builds the program." };
    }
  }
}
