/** A failure that the user can act on. It is printed as its message alone, and the exit status is 2. */
export class UserError extends Error {}
