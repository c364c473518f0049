import { expect, test } from "vitest";
import { searchWords } from "../../src/host/search.ts";
import { subfolderHost } from "../../src/host/subfolder.ts";
import { scratch } from "../support/scratch.ts";

const files = {
  "app/a.ts": "job.digest(job, job);\n// jobs\nsubjob jobber\napp/run jobs\n",
  "b.py": "  # job\njobXdigest = dry-run\n",
};
const words = ["job", "jobs", "job.digest", "dry", "dry-run"];
const padding = Array.from({ length: 30 }, (_, index) => `unused${index}`);

function search(shown, asked, folder = "") {
  const repo = scratch([files]);
  const top = repo.root + folder;
  const hits = searchWords(subfolderHost(repo.host(), top).repository(top), asked, { pathspecs: ["."] }, shown);
  return hits.map(({ source, text }) => `${source}: ${text}`);
}

test("finds the longest whole word outside comments, once for each file", () => {
  expect(search("word", words)).toEqual(["app/a.ts: job.digest", "app/a.ts: job", "app/a.ts: jobs", "b.py: dry-run"]);
});

test.each([
  ["few", words],
  ["many", [...words, ...padding]],
])("finds the lines of %s words, with paths from a subfolder and their text untouched", (_, asked) => {
  expect(search("line", asked, "/app")).toEqual([
    "a.ts: job.digest(job, job);",
    "a.ts: app/run jobs",
    "b.py: jobXdigest = dry-run",
  ]);
});
