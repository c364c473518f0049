import { CLI, medianTimes } from "../measure.mjs";

export default function measure() {
  const node = (...args) => ({ argv: [process.execPath, ...args] });
  const times = medianTimes({ empty: node("-e", "0"), version: node(CLI, "--version"), help: node(CLI, "--help") }, 31);
  return ["version", "help"].map((flag) => ({
    what: `--${flag}, against an empty Node process`,
    value: times[flag] / times.empty,
    unit: "x",
    limit: 2,
  }));
}
