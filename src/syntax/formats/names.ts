/** Lower case, without accents. */
export const fold = (text: string): string =>
  (/[^ -~]/.test(text) ? text.normalize("NFKD").replace(/\p{M}/gu, "") : text).toLowerCase();

/** A name for files and slash commands: `Diseño API` is `diseno-api`. It has only letters, digits and hyphens. */
export function fileName(typed: string, length = 60): string {
  const words = fold(typed).match(/[\p{L}\p{N}]+/gu) ?? [];
  return [...words.join("-")].slice(0, length).join("").replace(/-$/, "");
}
