/** A planned change to one file. `path` is absolute; a write or a mode goes through a link, a delete removes the link. */
export type FileEdit =
  /** Without `executable`, a file that exists keeps its mode. */
  | { readonly kind: "write"; readonly path: string; readonly text: string; readonly executable?: boolean }
  /** Also removes the folders that this leaves empty. */
  | { readonly kind: "delete"; readonly path: string }
  | { readonly kind: "mode"; readonly path: string; readonly executable: boolean };

/** A file is written under its name with this ending, and then renamed. */
export const TEMPORARY_ENDING = ".cerrojo-tmp";
