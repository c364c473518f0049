/** How a policy is written into one agent's own files. */
export type Locks = Readonly<Record<string, never>>;
