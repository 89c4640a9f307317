/** In rising order of risk. */
export const EFFECTS = ["read-only", "idempotent", "reconcilable", "non-idempotent"] as const;
export type Effect = (typeof EFFECTS)[number];
