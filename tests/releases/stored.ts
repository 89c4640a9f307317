import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { openStore } from "@/lib/platform/database/store";
import { createLog } from "@/lib/platform/log";
import type { Client } from "@/tests/support/client";
import type { RecordedRequest } from "@/tests/support/recorder";
import type { Storage } from "@/tests/support/storage";

/** A Plan as a release left it, and what must become of it. */
export interface LeftPlan {
  id: string;
  hash: string;
  /** The arguments of `data_mutate_batch`. An Undo has none. */
  proposal?: { items: object[]; dedupe_key?: string };
  /** What the release last answered about it. */
  answers: Awaited<ReturnType<typeof answersAbout>>;
  /** Its Steps' statuses at its end, once it is approved. */
  ends: string[];
  /** The writes that are still to reach the App, in order. */
  sends: string[];
}

/** All that there was at the moment when a release's server was killed. */
export interface Stored {
  killedAt: number;
  gatewayUrl: string;
  tokens: { owner: string; approver: string; agent: string };
  auditHead: string;
  plans: Record<string, LeftPlan>;
  /** The writes that had reached the App. */
  writes: RecordedRequest[];
  /** From pg_dump, the job queue included: the tables with their rows, and then the indexes, keys and triggers. */
  sql: { tables: string; constraints: string };
}

/** Each has a folder here, which `record.ts` fills once. */
export const RELEASES: string[] = readdirSync(import.meta.dirname).filter((name) => /^\d+\.\d+\.\d+$/.test(name));

export const fileOf = (version: string, name: string): string => join(import.meta.dirname, version, name);

/** Long enough for leases and waits to have run out, and too short for any deadline. */
const DOWNTIME_MS = 5 * 60_000;

export async function answersAbout(id: string, owner: Client, agent: Client) {
  const review = await owner.get(`/plans/${id}`);
  return {
    review,
    attempts: await Promise.all(review.plan.steps.map((_, at) => owner.get(`/plans/${id}/steps/${at}/attempts`))),
    status: await agent.post("/tools/plan_status", { plan_id: id }),
  };
}

export function writeStored(version: string, stored: Stored): void {
  writeFileSync(fileOf(version, "killed-server.json.gz"), gzipSync(JSON.stringify(stored, null, 1), { level: 9 }));
}

export function readStored(version: string): Stored {
  return JSON.parse(gunzipSync(readFileSync(fileOf(version, "killed-server.json.gz"))).toString());
}

/** Moves every stored time but those of the audit log, whose hashes cover them. */
const moveTimes = (ms: number): string => `DO $$ DECLARE statement text; BEGIN
  FOR statement IN
    SELECT format('UPDATE %s SET %2$I = %2$I + interval ''${ms} milliseconds''', attrelid::regclass, attname)
    FROM pg_attribute JOIN pg_class ON pg_class.oid = attrelid
    WHERE atttypid = 'timestamptz'::regtype AND relkind = 'r' AND relname NOT IN ('AuditEvent', 'Tally')
      AND relnamespace IN ('public'::regnamespace, 'pgboss'::regnamespace)
  LOOP EXECUTE statement; END LOOP;
END $$`;

/** How 0.1.0 knows its own folder. It is spelt out here, so that a server which no longer agrees fails the test. */
function folderOf({ dataDir, env }: Storage): string {
  if (env.DATABASE_URL) return "";
  const { ino, birthtimeNs } = statSync(join(dataDir, "database", "PG_VERSION"), { bigint: true });
  return process.platform === "linux" && birthtimeNs > 0 ? String(birthtimeNs) : `${ino} ${birthtimeNs}`;
}

/**
 * Makes `storage` the release's own database, as if its server had been killed a few minutes ago. Gives the
 * milliseconds by which times have moved.
 */
export async function putInPlace({ sql, killedAt }: Stored, storage: Storage): Promise<number> {
  const movedBy = Date.now() - DOWNTIME_MS - killedAt;
  const config = { dataDir: storage.dataDir, databaseUrl: storage.env.DATABASE_URL ?? null };
  const { pool, close } = await openStore(config, createLog("silent"));
  try {
    const empty = "DROP SCHEMA IF EXISTS pgboss, public CASCADE; CREATE SCHEMA public";
    await pool.query([empty, sql.tables, moveTimes(movedBy), sql.constraints].join(";\n"));
    const original = `UPDATE public."Provenance" SET "writtenBy" = pg_current_xact_id()::xid::text, "folder" = $1`;
    await pool.query(original, [folderOf(storage)]);
  } finally {
    await close();
  }
  return movedBy;
}
