/** One form for every address of a git repository: `github.com/acme/shop`, or the path of a local one. */
export function repositoryAt(address: string): string {
  const bare = address.replace(/^file:\/\//, "").replace(/(?<!\/)\/*(?:\.git\/*)?$/, "");
  const [, host, path] =
    bare.match(/^\w[\w+]*:\/\/(?:[^/]*@)?([^/:]+)(?::\d*)?\/+(.*)/) ??
    bare.match(/^(?:[^/:]*@)?([^/:]{2,}):\/*(.*)/) ??
    [];
  return host ? `${host}/${path}`.toLowerCase() : bare;
}
