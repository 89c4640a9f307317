import { PrismaPg } from "@prisma/adapter-pg";
import { LRUCache } from "lru-cache";
import { PrismaClient, type Tenant } from "@/lib/platform/generated/client";
import { Batch } from "./batch";
import { nameOfPlan, plannedOnce } from "./planned-once";
import type { Store } from "./store";
import { type Enqueue, type TenantDb, tenantDb } from "./tenant";

/** A tenant's handle, with the tenant as it stood when the request, or the Step, began. */
export interface TenantScope {
  readonly tenant: Tenant;
  readonly db: TenantDb;
  /**
   * Keeps what `load` gives until the tenant's configuration changes. It is for data that only `changeTenant` writes.
   * Never call it inside a transaction.
   */
  cached<Value extends object>(key: string, load: () => Promise<Value>): Promise<Value>;
}

export class Database {
  /** All tenants at once: only for finding out which tenant a request or a job belongs to. */
  readonly unsafe: PrismaClient;
  readonly #store: Store;
  readonly #enqueue: Enqueue;
  readonly #cache = new LRUCache<string, Promise<object>>({ max: 20_000, ttl: 60_000, ttlResolution: 100 });
  readonly #batches = new Map<string, Batch<{ key: string }>>();

  constructor(store: Store, enqueue: Enqueue = () => Promise.reject(new Error("No job queue is open"))) {
    this.#enqueue = enqueue;
    this.#store = store;
    this.unsafe = new PrismaClient({
      adapter: new PrismaPg(store.pool, {
        schema: store.schema,
        statementNameGenerator: ({ sql }) => nameOfPlan(store, sql),
      }),
      errorFormat: "minimal",
    });
  }

  forTenant(tenantId: string): TenantDb {
    return tenantDb(this.unsafe, tenantId, this.#enqueue);
  }

  /** `tenant` must have been read after the request arrived, or a revocation could be missed. */
  scopeOf(tenant: Tenant): TenantScope {
    const { id, version } = tenant;
    return { tenant, db: this.forTenant(id), cached: (name, load) => this.cachedAt(id, version, name, load) };
  }

  async freshScope(tenantId: string): Promise<TenantScope> {
    return this.scopeOf(await this.unsafe.tenant.findUniqueOrThrow({ where: { id: tenantId } }));
  }

  /** SQL over all tenants, past Prisma, which would cost more than the rest of a read. */
  async unsafeSql<Row extends object>(sql: string, ...values: unknown[]): Promise<Row[]> {
    return (await this.#store.pool.query<Row>(sql, values)).rows;
  }

  /** The row for one key. `sql` takes many by `EACH_KEY`, so that requests which arrive together share a query. */
  unsafeLookUp<Row extends { key: string }>(sql: string, key: string): Promise<Row | undefined> {
    const batch = this.#batches.get(sql) ?? this.#batchFor(sql);
    this.#batches.set(sql, batch);
    return batch.find(key) as Promise<Row | undefined>;
  }

  #batchFor(sql: string): Batch<{ key: string }> {
    const { pool, lookUpMs } = this.#store;
    const text = plannedOnce(sql);
    const name = nameOfPlan(this.#store, text);
    return new Batch(async (keys) => (await pool.query({ name, text, values: [keys] })).rows, lookUpMs);
  }

  /** A scope's `cached`, from the version alone. Those who ask at once share one load. A failure is not kept. */
  cachedAt<Value extends object>(
    tenantId: string,
    version: number,
    name: string,
    load: () => Promise<Value>,
  ): Promise<Value> {
    const key = `${tenantId} ${version} ${name}`;
    const known = this.#cache.get(key) as Promise<Value> | undefined;
    if (known) return known;
    const loading = load();
    this.#cache.set(key, loading);
    loading.catch(() => this.#cache.delete(key));
    return loading;
  }
}
