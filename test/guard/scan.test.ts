import { expect, test } from "vitest";
import { addedText, changesIn, RAW } from "../../src/apps/guard/gates/git.ts";
import { findSecrets } from "../../src/syntax/formats/secrets.ts";
import { GITHUB_TOKEN } from "../support/made-up-secrets.ts";
import { scratch } from "../support/scratch.ts";

const LINE = `$año = "${GITHUB_TOKEN}"\r\n`;
const wide = (text) => Buffer.from(text, "utf16le");

test("the scan of a commit reads every encoding and size, and only what is new", () => {
  const repo = scratch({ "old.ps1": wide(LINE) });
  const leaking = {
    "big-endian": wide(`\uFEFF${LINE}`).swap16(),
    binary: `\0\x01ab\0${GITHUB_TOKEN}\0next`,
    large: `${"insert into x values (1);\n".repeat(700_000)}${LINE}`,
    "little-endian": wide(`\uFEFF${LINE}`),
    "no-mark": wide(GITHUB_TOKEN),
  };
  repo.write({
    ...leaking,
    "old.ps1": wide(`${LINE}echo "one more line"\r\n`),
    clean: wide("echo nothing to hide\r\n"),
  });
  repo.git("add", "-A");
  const added = addedText(repo.root, changesIn(repo.git("diff", "--cached", ...RAW)));
  expect(added.filter(({ text }) => findSecrets(text).length > 0).map(({ path }) => path)).toEqual(
    Object.keys(leaking),
  );
});
