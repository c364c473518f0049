/** A failure that the user can act on. It is printed as its message alone, and the exit status is 2. */
export class UserError extends Error {}

/** What was thrown, as text. */
export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
