// Starts programs on behalf of a test worker. spawning.ts says why.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { fileURLToPath } from "node:url";
import v8 from "node:v8";

export function send(pipe, value) {
  const body = v8.serialize(value);
  const length = Buffer.alloc(4);
  length.writeUInt32LE(body.length);
  fs.writeFileSync(pipe, Buffer.concat([length, body]));
}

function readBytes(pipe, count) {
  const bytes = Buffer.alloc(count);
  for (let done = 0; done < count; ) {
    const more = fs.readSync(pipe, bytes, done, count - done, null);
    if (more === 0) return undefined;
    done += more;
  }
  return bytes;
}

/** Undefined once the other side has ended. */
export function receive(pipe) {
  const length = readBytes(pipe, 4);
  return length && v8.deserialize(readBytes(pipe, length.readUInt32LE()));
}

function answer([program, args, options]) {
  try {
    const { error, ...result } = spawnSync(program, args, options);
    return { result, error: error && { ...error, message: error.message } };
  } catch (thrown) {
    return { thrown };
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const [requests, answers] = [fs.openSync(process.argv[2], "r"), fs.openSync(process.argv[3], "w")];
  for (let request = receive(requests); request; request = receive(requests)) send(answers, answer(request));
}
