import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Captured } from "./capture/capture.ts";
import type { KeptDraft } from "./model/questions.ts";

const built = (name: string): string => readFileSync(join(import.meta.dirname, name), "utf8");

const data = (id: string, value: unknown): string =>
  `<script type="application/json" id="${id}">${JSON.stringify(value).replaceAll("<", "\\u003c")}</script>`;

const START = 'dispatchEvent(new Event("snapshot"))';
const allowed = (script: string): string => `'sha256-${createHash("sha256").update(script).digest("base64")}'`;

/**
 * The start of the page, which the browser can load while the snapshot is taken. Its policy lets no script run but ours,
 * and lets it contact nothing but the server, if one `answers` its questions.
 */
export function programOf(answers: boolean): string {
  const script = built("lab-page.js");
  const policy = `default-src 'none'; script-src ${allowed(script)} ${allowed(START)}; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'${answers ? "; connect-src 'self'" : ""}`;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>cerrojo lab</title>
<link rel="icon" href="data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 16 16'%3E%3Cpath fill='%23a06a12' d='M2 1h2v14H2zM12 1h2v14h-2zM0 6h16v4H0z'/%3E%3C/svg%3E">
<style>${built("lab-page.css")}</style>
</head>
<body>
<noscript>This page needs JavaScript: it runs cerrojo's engine in your browser.</noscript>
<div id="lab"></div>
${data("served", answers)}
<script>${script}</script>
`;
}

/** The rest of the page, in two parts: the first works by itself, while the checks run for the second. */
export function* dataOf({ snapshot, check }: Captured, draft?: KeptDraft): Generator<string> {
  yield `${data("draft", draft ?? null)}\n${data("snapshot", snapshot)}\n<script>${START}</script>\n`;
  yield `${data("checked", check())}\n</body>\n</html>\n`;
}
