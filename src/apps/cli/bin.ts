#!/usr/bin/env node
const [command, ...rest] = process.argv.slice(2);

// The guard runs on every tool call, so it goes past the command-line parser.
if (command === "guard" && !rest.includes("--help") && !rest.includes("-h")) require("./guard.cjs");
else import("./main.js");
