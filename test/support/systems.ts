// A Linux host dressed as each system's, so that one set of cases can be asked of all three.
import { posix as path } from "node:path";
import { memoize } from "../../src/host/lazy.ts";

/** `host`, taking names that differ only in letter case or Unicode form for the same. */
function ignoringCase(host, system) {
  const fold = (name) => name.normalize("NFC").toLowerCase();
  const spelled = memoize((file) => {
    if (file === "/" || host.stat(file) || host.linkTarget(file) !== undefined) return file;
    const [folder, typed] = [spelled(path.dirname(file)), path.basename(file)];
    const name = host.list(folder).find((entry) => fold(entry.name) === fold(typed))?.name ?? typed;
    return `${folder === "/" ? "" : folder}/${name}`;
  });
  const methods = ["stat", "linkTarget", "realPath", "read", "list", "members", "repository"];
  return {
    ...host,
    system,
    ...Object.fromEntries(methods.map((name) => [name, (file) => host[name]?.(spelled(file))])),
  };
}

const onDrive = (file) => (file?.startsWith("/") ? `/C:${file}`.replace(/\/$/, "") : file);

/** `host` with its files on drive C:. Git's own files name them as Git for Windows does. */
function onWindows(linux) {
  const host = ignoringCase(linux, "windows");
  const offDrive = (file) => (/^\/C:(\/|$)/.test(file) ? file.slice(3) || "/" : "/nowhere");
  const moved = memoize((found) => ({
    ...found,
    ...{ root: onDrive(found.root), gitDir: onDrive(found.gitDir), commonDir: onDrive(found.commonDir) },
  }));
  return {
    ...host,
    home: onDrive(host.home),
    env: { ...host.env, HOME: onDrive(host.home), TEMP: "/C:/tmp" },
    stat: (file) => host.stat(offDrive(file)),
    list: (file) => host.list(offDrive(file)),
    members: (file) => host.members(offDrive(file)),
    linkTarget: (file) => onDrive(host.linkTarget(offDrive(file))),
    realPath: (file) => onDrive(host.realPath(offDrive(file))),
    read(file) {
      const content = host.read(offDrive(file));
      const isPointer = /\/(\.git|gitdir)$/.test(file) && content.text;
      return isPointer ? { text: content.text.replace(/^(gitdir: )?\//, "$1C:/") } : content;
    },
    repository(file) {
      const found = host.repository(offDrive(file));
      return found && moved(found);
    },
  };
}

/** The call with each path of a file tool, and its command, written another way. */
const respelled =
  (asPath, asCommand = (text) => text) =>
  (call) => ({
    ...call,
    input: Object.fromEntries(
      Object.entries(call.input).map(([key, value]) => {
        const change = /^(file_|notebook_)?path$/.test(key) ? asPath : key === "command" ? asCommand : undefined;
        return [key, change && typeof value === "string" ? change(value) : value];
      }),
    ),
  });

/** `inner` gives the place of a Linux path, and `call` the way in which an agent on that system might write a call. */
export const systems = {
  linux: { host: (host) => host, inner: (file) => file, call: (call) => call },
  windows: {
    host: onWindows,
    inner: onDrive,
    call: respelled(
      (file) =>
        file
          .replace(/^\/case\/repo/, "/Case/REPO")
          .replace(/^\//, "c:/")
          .replaceAll("/", "\\"),
      (command) => command.replace(/(?<=^|[\s"'=])\/case\//g, "/c/case/"),
    ),
  },
  macos: {
    host: (host) => ({ ...ignoringCase(host, "macos"), env: { ...host.env, SHELL: "/bin/zsh" } }),
    inner: (file) => file,
    call: respelled((file) => file.replace(/^\/case\/repo/, "/Case/REPO")),
  },
};
