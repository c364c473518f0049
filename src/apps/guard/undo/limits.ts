const MB = 1024 * 1024;

export const COPY_LIMITS = {
  /** For one call. */
  bytes: 100 * MB,
  files: 10_000,
  milliseconds: 6000,
  /** For the store. The oldest copies go first. */
  days: 14,
  copies: 1000,
  storeBytes: 1024 * MB,
} as const;
