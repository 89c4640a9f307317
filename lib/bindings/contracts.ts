import { LRUCache } from "lru-cache";
import type { App } from "@/lib/contract/catalog";
import { loadContract } from "@/lib/contract/compile/compile";
import { tightenApp } from "@/lib/contract/compile/tighten";
import type { Contract } from "@/lib/contract/schema/contract";
import type { AppRow } from "@/lib/platform/database/rows";
import type { Tables } from "@/lib/platform/database/tenant";
import { parseJson } from "@/lib/platform/json";

/** Revisions never change, so nothing here goes out of date. */
const compiled = new LRUCache<string, App>({ max: 500 });

export async function readContract(db: Tables, appId: string, hash: string): Promise<Contract> {
  const revision = await db.appRevision.findFirstOrThrow({ where: { appId, hash } });
  return parseJson(revision.contract) as unknown as Contract;
}

/** The App at a pinned revision, which also requires and hides whatever its current revision does. */
export async function loadApp(
  db: Tables,
  { id, revision }: Pick<AppRow, "id" | "revision">,
  pinned: string = revision,
): Promise<App> {
  const key = `${id} ${pinned} ${revision}`;
  const known = compiled.get(key);
  if (known) return known;
  const current = await readContract(db, id, revision);
  const app = pinned === revision ? loadContract(current) : tightenApp(await readContract(db, id, pinned), current);
  compiled.set(key, app);
  return app;
}
