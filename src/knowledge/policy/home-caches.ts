/** Folders in HOME that tools fill again by themselves. */
export const HOME_CACHES: readonly string[] = [
  ...[".cache", "Library/Caches", "Library/Developer/Xcode/DerivedData", ".ccache", ".node-gyp"],
  ...[".npm", ".yarn/cache", ".yarn/berry/cache", ".pnpm-store", ".local/share/pnpm/store", "Library/pnpm/store"],
  ...[".bun/install/cache", ".cargo/registry", ".cargo/git", "go/pkg/mod", ".m2/repository", ".ivy2/cache"],
  ...[".gradle/caches", ".gradle/daemon", ".gradle/wrapper/dists", ".nuget/packages", ".composer/cache", ".pub-cache"],
  ...[".bundle/cache", ".cocoapods/repos", ".conda/pkgs", ".terraform.d/plugin-cache", ".kube/cache"],
];
