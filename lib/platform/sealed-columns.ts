import type { Prisma } from "./database/rows";

export type SealedColumn = { readonly table: Prisma.ModelName; readonly column: string };

/** Every column that holds a ciphertext. One that is missing here would be lost when the master secret is rotated. */
export const SEALED_COLUMNS: readonly SealedColumn[] = [
  { table: "Connection", column: "secret" },
  { table: "Connection", column: "grant" },
  { table: "ConnectLink", column: "offer" },
  { table: "IdentityProvider", column: "secret" },
  { table: "Notice", column: "secret" },
  { table: "SlackApp", column: "secret" },
  { table: "Subscription", column: "secret" },
];
