import type { Prisma, PrismaClient } from "@/lib/platform/generated/client";

/** Tables that span tenants. A tenant's handle does not have them. */
const SHARED = ["account", "browserSession", "personalToken", "throttle", "tenant"] as const;

type Table = Uncapitalize<Prisma.ModelName>;
export type SharedTables = Pick<Prisma.TransactionClient, (typeof SHARED)[number]>;
type TenantTables = Pick<Prisma.TransactionClient, Exclude<Table, (typeof SHARED)[number]>>;

/** One tenant's tables. Every query through them is limited to that tenant, and every new row is given to it. */
export interface Tables extends TenantTables {
  readonly tenantId: string;
  /** The database's clock, on which all instances agree. */
  now(): Promise<Date>;
  /** SQL that is not limited to the tenant unless it says so. */
  unsafeSql<Row>(sql: string, ...values: unknown[]): Promise<Row[]>;
}

/** The job queues, each for one kind of a tenant's work. */
export type Queue = "execute" | "expire" | "notify";
export type Enqueue = (tx: Tx, queue: Queue, seconds: number) => Promise<void>;

export interface Tx extends Tables {
  /** Accounts and the like, within this transaction. */
  readonly unsafeShared: SharedTables;
  /** This same transaction, in another tenant: for what an account does in each of its tenants. */
  unsafeFor(tenantId: string): Tx;
  /** Waits for any other transaction that took the same name, unless both share it, and keeps it until this one ends. */
  lock(name: string, mode?: "shared"): Promise<void>;
  /** Runs after the rest of the transaction, so that locks taken here are always taken last. */
  beforeCommit(work: () => Promise<void>): void;
  afterCommit(work: () => void): void;
  /** Adds a job for work that is due in `seconds`, or now. It commits with this transaction or not at all. */
  enqueue(queue: Queue, seconds?: number): Promise<void>;
}

export interface TenantDb extends Tables {
  /** Inside `work`, use only `tx`: the embedded database has one connection, and the transaction holds it. */
  transaction<Result>(work: (tx: Tx) => Promise<Result>): Promise<Result>;
}

type Arguments = { where?: object; data?: object | object[]; create?: object };

function limitTo(tenantId: string, operation: string, args: Arguments = {}): Arguments {
  const owned = (row: object | undefined): object => ({ ...row, tenantId });
  if (operation.startsWith("create")) {
    return { ...args, data: Array.isArray(args.data) ? args.data.map(owned) : owned(args.data) };
  }
  const where = owned(args.where);
  return operation === "upsert" ? { ...args, where, create: owned(args.create) } : { ...args, where };
}

/** A view of `client` that has the tenant's tables, and what `extras` adds. */
function bind<Extras extends object>(
  client: Prisma.TransactionClient,
  tenantId: string,
  extras: Extras,
): Tables & Extras {
  const unsafeSql = <Row>(sql: string, ...values: unknown[]): Promise<Row[]> => client.$queryRawUnsafe(sql, ...values);
  const now = async (): Promise<Date> => {
    const [row] = await unsafeSql<{ ms: number }>("SELECT extract(epoch FROM clock_timestamp())::float8 * 1000 AS ms");
    return new Date(row?.ms ?? Number.NaN);
  };
  const table = (name: Table): object => {
    const model = client[name] as unknown as Record<string, (args: Arguments) => Promise<unknown>>;
    return new Proxy(
      {},
      { get: (_, operation: string) => (args?: Arguments) => model[operation]?.(limitTo(tenantId, operation, args)) },
    );
  };
  return new Proxy(
    { ...extras, tenantId, now, unsafeSql },
    {
      get(target, name: string) {
        if (name in target) return Reflect.get(target, name);
        return name in client && !SHARED.some((shared) => shared === name) ? table(name as Table) : undefined;
      },
    },
  ) as Tables & Extras;
}

export function tenantDb(prisma: PrismaClient, tenantId: string, enqueue: Enqueue): TenantDb {
  async function transaction<Result>(work: (tx: Tx) => Promise<Result>): Promise<Result> {
    const last: (() => Promise<void>)[] = [];
    const later: (() => void)[] = [];
    const result = await prisma.$transaction(
      async (client) => {
        const txFor = (id: string): Tx => {
          const tx = bind(client, id, {
            unsafeShared: client,
            unsafeFor: txFor,
            async lock(name: string, mode?: "shared") {
              const take = mode ? "pg_advisory_xact_lock_shared" : "pg_advisory_xact_lock";
              await client.$executeRawUnsafe(`SELECT ${take}(hashtextextended($1, 0))`, `${id} ${name}`);
            },
            beforeCommit: (step: () => Promise<void>) => void last.push(step),
            afterCommit: (step: () => void) => void later.push(step),
            enqueue: (queue: Queue, seconds = 0): Promise<void> => enqueue(tx, queue, seconds),
          });
          return tx;
        };
        const value = await work(txFor(tenantId));
        for (const step of last) await step();
        return value;
      },
      { maxWait: 60_000, timeout: 120_000 },
    );
    for (const step of later) step();
    return result;
  }
  return bind(prisma, tenantId, { transaction });
}
