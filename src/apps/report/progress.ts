import process from "node:process";
import { printableLine } from "./terminal.ts";

/** Says on stderr what is being done, once it has taken a while: on one line of a terminal, or now and then in a log. */
export function progressLine(): { show(text: string): void; clear(): void } {
  const { stderr } = process;
  const isLive = stderr.isTTY === true && process.env.TERM !== "dumb";
  let [latest, shown, due] = ["", "", performance.now() + (isLive ? 300 : 5000)];
  const draw = (): void => {
    if (performance.now() < due || latest === shown) return;
    [shown, due] = [latest, performance.now() + (isLive ? 80 : 5000)];
    stderr.write(isLive ? `\r\x1b[K${shown.slice(0, (stderr.columns || 80) - 2)}…` : `${shown}…\n`);
  };
  const timer = setInterval(draw, 250).unref();
  return {
    show(text) {
      latest = printableLine(text);
      draw();
    },
    clear() {
      clearInterval(timer);
      if (isLive && shown) stderr.write("\r\x1b[K");
    },
  };
}
