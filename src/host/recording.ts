import type { Host } from "./host.ts";

/** A host that notes which paths were read, listed, or only looked up. */
export function recordingHost(inner: Host): { host: Host; read: Set<string>; listed: Set<string>; seen: Set<string> } {
  const [read, listed, seen] = [new Set<string>(), new Set<string>(), new Set<string>()];
  const noting =
    <Answer>(paths: Set<string>, answer: (path: string) => Answer) =>
    (path: string): Answer => {
      paths.add(path);
      return answer(path);
    };
  const host = {
    ...inner,
    read: noting(read, inner.read),
    list: noting(listed, inner.list),
    stat: noting(seen, inner.stat),
  };
  return { host, read, listed, seen };
}
