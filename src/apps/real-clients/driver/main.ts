// `node live-driver.cjs AGENT`, inside a sandbox. It takes a `Job`, or a bare `Script`, as JSON, and prints what it saw.
import { json } from "node:stream/consumers";
import { clients } from "../clients/all.ts";
import type { Script } from "../clients/client.ts";
import { converse } from "./converse.ts";
import { type Job, runJob } from "./job.ts";

async function main(name = ""): Promise<void> {
  const client = clients.find((one) => one.name === name);
  if (!client) throw new Error(`There is no driver for "${name}".`);
  const input = (await json(process.stdin)) as Job | Script;
  const seen = await ("rounds" in input ? runJob(client, input) : converse(client, input));
  process.stdout.write(JSON.stringify(seen), () => process.exit(0));
}

main(process.argv[2]).catch((error: Error) => process.stderr.write(error.message, () => process.exit(2)));
