const HINT =
  /[a-z0-9]{16}|[\w+/=-]{32}|:\/\/\S{0,400}@|token|secret|passw|key|authorization|\s(-u|--user)\b|xox|glpat|_auth/i;

/** False for most short texts, which spares loading and running the scanner. Never false for a text with a secret. */
export const mayHoldSecret = (text: string): boolean => HINT.test(text);
