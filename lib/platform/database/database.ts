import { PrismaPg } from "@prisma/adapter-pg";
import { LRUCache } from "lru-cache";
import type { Pool } from "pg";
import { PrismaClient, type Tenant } from "@/lib/platform/generated/client";
import { type TenantDb, tenantDb } from "./tenant";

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
  readonly #cache = new LRUCache<string, object>({ max: 20_000, ttl: 60_000 });

  constructor(pool: Pool) {
    this.unsafe = new PrismaClient({ adapter: new PrismaPg(pool), errorFormat: "minimal" });
  }

  forTenant(tenantId: string): TenantDb {
    return tenantDb(this.unsafe, tenantId);
  }

  /** `tenant` must have been read after the request arrived, or a revocation could be missed. */
  scopeOf(tenant: Tenant): TenantScope {
    return {
      tenant,
      db: this.forTenant(tenant.id),
      cached: async <Value extends object>(name: string, load: () => Promise<Value>) => {
        const key = `${tenant.id} ${tenant.version} ${name}`;
        const known = this.#cache.get(key) as Value | undefined;
        if (known) return known;
        const value = await load();
        this.#cache.set(key, value);
        return value;
      },
    };
  }

  async freshScope(tenantId: string): Promise<TenantScope> {
    return this.scopeOf(await this.unsafe.tenant.findUniqueOrThrow({ where: { id: tenantId } }));
  }
}
