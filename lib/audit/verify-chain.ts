import { z } from "zod";
import type { Tables } from "@/lib/platform/database/tenant";
import { linkHash } from "./event";

const EVENTS_AT_ONCE = 1_000;

export const chainReportSchema = z.object({
  events: z.number().describe("How many links were found whole."),
  cleared: z.number().describe("How many earlier links have been cleared for their age."),
  head: z.string().describe('The last whole link, as "<sequence>:<hash>". Keep it elsewhere, and give it as `expect`.'),
  broken: z.object({ sequence: z.number(), event_id: z.string().nullable(), detail: z.string() }).nullable(),
});
export type ChainReport = z.output<typeof chainReportSchema>;

export const linkSchema = z
  .string()
  .regex(/^\d{1,9}:v1:[0-9a-f]{64}$/, "Must be the head of an earlier report, such as 42:v1:9f86…");

const FAULTS = {
  missing: "This event is missing.",
  altered: "This event does not match its hash: it was altered, or the one before it was replaced.",
  head: "The chain does not end as its head says: its last events were replaced.",
  rewritten: "This event is not the one that was expected: the chain was rewritten, or restored from an older backup.",
};

/**
 * Walks a tenant's chain and names its first broken link. Whoever can write the database can also make a whole new
 * chain, which only a link that was kept elsewhere, `expect`, gives away.
 */
export async function verifyChain(db: Tables, expect?: string): Promise<ChainReport> {
  const head = await db.auditHead.findFirst();
  const { clearedSequence: cleared = 0, clearedHash = "" } = head ?? {};
  const expected = Number.parseInt(expect ?? "0", 10);
  let [sequence, hash] = [cleared, clearedHash];

  async function report(
    fault: keyof typeof FAULTS | null,
    at = sequence + 1,
    id: string | null = null,
  ): Promise<ChainReport> {
    // Links that were cleared during the walk are no gap.
    if (fault && ((await db.auditHead.findFirst())?.clearedSequence ?? 0) > cleared) return verifyChain(db, expect);
    const broken = fault && { sequence: at, event_id: id, detail: FAULTS[fault] };
    return { events: sequence - cleared, cleared, head: `${sequence}:${hash}`, broken };
  }

  for (let isFull = true; isFull; ) {
    const where = { sequence: { gt: sequence } };
    const rows = await db.auditEvent.findMany({ where, orderBy: { sequence: "asc" }, take: EVENTS_AT_ONCE });
    for (const row of rows) {
      if (row.sequence !== sequence + 1) return report("missing");
      if (row.hash !== linkHash(hash, row.sequence, row)) return report("altered", row.sequence, row.id);
      if (row.sequence === head?.sequence && row.hash !== head.hash) return report("head", row.sequence, row.id);
      if (row.sequence === expected && `${expected}:${row.hash}` !== expect)
        return report("rewritten", expected, row.id);
      [sequence, hash] = [row.sequence, row.hash];
    }
    isFull = rows.length === EVENTS_AT_ONCE;
  }
  return report(sequence < Math.max(head?.sequence ?? 1, expected) ? "missing" : null);
}
