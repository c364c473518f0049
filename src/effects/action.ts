/** What a tool call asks for, in no agent's vocabulary. Paths are absolute, or relative to the call's folder. */
export type Action =
  | { readonly kind: "shell"; readonly command: string; readonly cwd?: string; readonly dialect?: "powershell" }
  | { readonly kind: "read"; readonly path: string }
  /** Shows matching lines of the file, or of the files below the folder that `glob` selects. */
  | { readonly kind: "search"; readonly path: string; readonly glob?: string }
  | { readonly kind: "write"; readonly path: string; readonly content?: string }
  | { readonly kind: "delete"; readonly path: string }
  | { readonly kind: "fetch"; readonly url: string }
  | { readonly kind: "tool"; readonly name: string };
