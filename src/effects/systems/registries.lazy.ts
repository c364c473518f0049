import type { Tool } from "./tool.ts";

/** A program that publishes to `registry`, unless an option names another. */
const publisher = (names: string, registry: string, commands: Partial<Tool>): Tool => ({
  names,
  on: "registry",
  otherwise: "local",
  targets: [`--registry --repository --repository-url --publish-url --source =${registry}`],
  ...commands,
  options: `--registry= --repository= --repository-url= --publish-url= ${commands.options ?? ""}`,
});

export function registryTools(): readonly Tool[] {
  return [
    publisher("npm pnpm yarn bun", "npm", {
      options: "-C,--prefix,--dir,--cwd= -F,--filter= --workspace= --tag= --access= --otp= --loglevel=",
      publish: `publish|deprecate, npm publish, workspace * publish, workspace|workspaces .. npm publish, dist-tag|dist-tags add|rm|set,
        owner add|rm`,
      secret: "token create, config get *_auth*|*Token",
      "open-access": "access public|grant, access set status=public",
      destroy: "unpublish",
    }),
    publisher("lerna changeset nx rush", "npm", { publish: "publish, release $ !--skip-publish, release publish" }),
    publisher("semantic-release release-it np", "npm", {
      options: "-d,--dry-run",
      otherwise: "publish",
      local: "version|changelog, --preview|--changelog|--release-version|--noop",
    }),
    publisher("deno jsr", "jsr", { publish: "publish", deploy: "deploy" }),
    publisher("cargo", "crates.io", {
      options: "-n,--dry-run -p,--package= --manifest-path= --version,--vers=",
      publish: "publish|yank, +* publish|yank, workspaces|ws publish, release --execute|-x, owner --add|--remove|-a|-r",
    }),
    publisher("twine uv poetry pdm hatch flit rye maturin setup.py", "pypi", {
      options: "-r,--repository= --directory= -C=",
      publish: "upload|publish, sdist|bdist_wheel .. upload",
    }),
    publisher("gem", "rubygems", { publish: "push", destroy: "yank" }),
    publisher("rake", "rubygems", { options: "-n,--dry-run", publish: "release" }),
    publisher("mvn mvnw", "maven", {
      options: "-pl,--projects= -P= -f,--file=",
      unbundled: true,
      publish: ".. deploy|deploy:*|release:perform|jib:build|*:publish",
      dryRun: "-DdryRun",
    }),
    publisher("gradle gradlew sbt lein", "maven", {
      options: "-m,--dry-run -x,--exclude-task= -p= -P=",
      judge({ operands }) {
        const task =
          /(^|[:+])(publish(?!.*(Local|M2))\w*|uploadArchives|closeAndRelease\w*|sonatype\w*Release|jib|ci-release)$/;
        const words = operands.find((operand) => task.test(operand));
        return words === undefined ? undefined : { does: "publish", words };
      },
    }),
    publisher("dotnet nuget choco", "nuget", {
      options: "-s,--source=",
      publish: "nuget push, push",
      destroy: "nuget delete, delete",
    }),
    publisher("mix rebar3 gleam", "hex", { publish: "hex.publish|hex.retire|publish, hex publish" }),
    publisher("dart flutter", "pub.dev", { options: "-n,--dry-run", publish: "pub publish" }),
    publisher("pod", "cocoapods", { publish: "trunk|repo push, trunk deprecate", destroy: "trunk delete" }),
    publisher("vsce ovsx web-ext", "marketplace", { publish: "publish|sign", destroy: "unpublish" }),
    publisher("goreleaser", "releases", {
      publish: "$, release|publish",
      dryRun: "--snapshot|--skip-publish, --skip=*publish*",
      options: "--skip= -f,--config=",
    }),
    publisher("cabal stack conan anaconda luarocks snapcraft ansible-galaxy", "packages", {
      publish: "upload, collection publish",
    }),
    publisher("fastlane", "app-store", {
      publish: ".. deliver|pilot|supply|release|beta|deploy|upload_to_*",
      destroy: "match nuke",
    }),
    publisher("crane skopeo oras buildah", "images", {
      publish: "push, copy|cp * docker://*",
      destroy: "delete, manifest delete",
    }),
    publisher("huggingface-cli hf", "huggingface", {
      publish: "upload*",
      destroy: "repo|repo-files delete",
      secret: "auth token",
    }),
  ];
}
