import type { Platform } from "./platform";
import { SEALED_COLUMNS, type SealedColumn } from "./sealed-columns";
import { StartupError } from "./startup-error";

const BATCH = 500;
/** Stands for a ciphertext that was given up. It opens under no key, so nothing is ever called without its secret. */
const LOST = "lost";

type Keeper = Pick<Platform, "database" | "keyring">;

/** The condition for a ciphertext that begins with none of the prefixes in `$1`. */
function underOtherKey(column: string): string {
  return `"${column}" LIKE 'v1.%' AND NOT ("${column}" ^@ ANY ($1::text[]))`;
}

/** How many stored ciphertexts are under none of these keys. */
export async function countForeign({ database }: Keeper, prefixes: readonly string[]): Promise<number> {
  const counts = SEALED_COLUMNS.map(
    ({ table, column }) => `(SELECT count(*) FROM "${table}" WHERE ${underOtherKey(column)})`,
  );
  const [row] = await database.unsafe.$queryRawUnsafe<{ n: number }[]>(
    `SELECT (${counts.join(" + ")})::int AS n`,
    prefixes,
  );
  return row?.n ?? 0;
}

/** An instance with the wrong secret would fail every call, and store new secrets that the others cannot open. */
export async function requireMatchingSecret(keeper: Keeper): Promise<void> {
  const locked = await countForeign(keeper, keeper.keyring.prefixes);
  if (locked === 0) return;
  throw new StartupError(
    `${locked} stored secret(s) were encrypted under another master secret. ` +
      "The operator must set COUNTERSIGN_SECRET to that one, or give it as COUNTERSIGN_PREVIOUS_SECRET. " +
      "If it is lost, or a rotation was cut short, see `countersign rotate-secret --help`.",
  );
}

async function resealColumn(
  { database, keyring }: Keeper,
  { table, column }: SealedColumn,
  abandon: boolean,
): Promise<number> {
  const rows = await database.unsafe.$queryRawUnsafe<{ place: string; sealed: string }[]>(
    `SELECT ctid::text AS place, "${column}" AS sealed FROM "${table}" WHERE ${underOtherKey(column)}`,
    keyring.prefixes.slice(0, 1),
  );
  let changed = 0;
  for (let start = 0; start < rows.length; start += BATCH) {
    const batch = rows
      .slice(start, start + BATCH)
      .map((row) => ({ ...row, next: keyring.reseal(row.sealed) ?? (abandon ? LOST : null) }))
      .filter(({ next }) => next !== null);
    // A row that a running server has written since it was read is skipped, and seen again in the next round.
    changed += await database.unsafe.$executeRawUnsafe(
      `UPDATE "${table}" AS stored SET "${column}" = batch.next
       FROM jsonb_to_recordset($1::jsonb) AS batch (place tid, sealed text, next text)
       WHERE stored.ctid = batch.place AND stored."${column}" = batch.sealed`,
      JSON.stringify(batch),
    );
  }
  return changed;
}

/** Brings every stored ciphertext under the current key, and gives how many it changed. Servers may run meanwhile. */
export async function resealAll(keeper: Keeper, { abandon }: { abandon: boolean }): Promise<number> {
  let total = 0;
  for (let round = 0; round < 5; round++) {
    for (const column of SEALED_COLUMNS) total += await resealColumn(keeper, column, abandon);
  }
  return total;
}
