import { grouped } from "../../../syntax/formats/wording.ts";
import { progressLine } from "../progress.ts";

const WIDTH = 20;

/** Runs `work`, which reads transcripts, with a bar on stderr once that takes a while. */
export function withProgressBar<T>(work: (progress: (done: number, total: number) => void) => T): T {
  const line = progressLine();
  const megabytes = (bytes: number): string => grouped(Math.round(bytes / 1e6));
  try {
    return work((done, total) => {
      const bar = "#".repeat(Math.round(Math.min(1, done / total) * WIDTH)).padEnd(WIDTH, ".");
      line.show(`Reading transcripts [${bar}] ${megabytes(done)} of ${megabytes(total)} MB`);
    });
  } finally {
    line.clear();
  }
}
