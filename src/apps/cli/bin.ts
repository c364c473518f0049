#!/usr/bin/env node
const [command, ...rest] = process.argv.slice(2);

// The guard runs on every tool call, so it goes past the command-line parser.
if (command === "guard" && !rest.includes("--help") && !rest.includes("-h")) require("./guard.cjs");
// `check` has a build of its own, which loads only the code that the repository needs.
else if (command === "check") require("./check.cjs");
else import("./main.js").then(({ main }) => main());
