import { expect, test } from "vitest";
import { Workspace } from "../../src/apps/lsp/workspace.ts";
import { scratch } from "../support/scratch.ts";

test("while a path is typed, known history stays and new history follows at the pause", () => {
  const repo = scratch([
    { "CLAUDE.md": "Read `src/cart.ts`.\n", "src/cart.ts": "cart\n", "src/tax.ts": "tax\n" },
    { "src/cart.ts": null, "src/tax.ts": null, "src/basket.ts": "cart\n", "src/vat.ts": "tax\n" },
  ]);
  const workspace = new Workspace();
  const fixes = () =>
    workspace
      .results()
      .flatMap(({ findings }) => findings.map(({ fix }) => fix))
      .join();
  workspace.addFolder(repo.root);
  expect(fixes()).toContain("src/basket.ts");
  workspace.setText(repo.at("CLAUDE.md"), "Read `src/cart.ts`.\n\nThen read `src/tax.ts`.\n");
  expect(fixes()).toContain("src/basket.ts");
  expect(fixes()).not.toContain("src/vat.ts");
  expect(workspace.catchUp()).toBe(true);
  expect(fixes()).toContain("src/vat.ts");
  expect(workspace.catchUp()).toBe(false);
});
