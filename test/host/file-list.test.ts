import fc from "fast-check";
import { expect, test } from "vitest";
import { filesMatching, folderRuns, listedFiles } from "../../src/host/file-list.ts";

const name = fc.constantFrom("a", "ab", "b", "a.md", "B.MD", "é", "a$", "a|b", "a\nb");
const lists = fc.array(fc.array(name, { minLength: 1, maxLength: 3 }).map((parts) => parts.join("/")));
const holds = (check) => fc.assert(fc.property(lists, check), { seed: 1, numRuns: 200 });

test.each([
  /\.md$/,
  /\.md$/i,
  /(?:^|\/)(?:a$|[^/]+\.md$)/,
  /^(?!.*b)[^/]+$/,
  /^a\/|b$/,
  /(?:a$|b)/,
  /a\$/,
  /a[|$]/,
  /a(?!b$)/,
  /a(?=b$)/,
  /a(?:b$)?/,
  /(a)\/\1$/,
])("%s matches the same files as a plain test of each", (pattern) => {
  holds((files) => {
    expect(filesMatching(files, pattern)).toEqual(files.filter((file) => pattern.test(file)));
  });
});

test("the runs hold every file once, in order, and under its own folder", () => {
  holds((given) => {
    for (const files of [given, listedFiles(given.map((file) => `${file}\0`).join(""))]) {
      const found = folderRuns(files).flatMap((run) => run.files.map((file) => [run.folder, file]));
      expect(found).toEqual(given.map((file) => [file.split("/").slice(0, -1).join("/"), file]));
    }
  });
});

test("a nested repository is no file", () => {
  expect(folderRuns(listedFiles("a/b\0a/nested/\0a/c\0"))).toEqual([{ folder: "a", files: ["a/b", "a/c"] }]);
});
