import type { TenantScope } from "@/lib/platform/database/database";
import type { Prisma, Scope } from "@/lib/platform/database/rows";
import { Problem } from "@/lib/platform/errors";
import { own } from "@/lib/platform/json";
import type { Caller } from "./caller";
import { connectionNameIn } from "./crn";
import type { DeclaredBinding } from "./manifest";

/** What one binding meant at admission. */
export type Pin = { connectionId: string; revision: number; contract: string; assignmentId: string | null };
export type Pins = Record<string, Pin>;

type Found = { connection: Prisma.ConnectionGetPayload<{ include: { app: true } }>; assignmentId: string | null };

export function ownerFor(scope: Scope, caller: Caller): string | undefined {
  switch (scope) {
    case "tenant":
      return "";
    case "customer":
      return caller.customer?.key;
    case "principal":
      return caller.principal.email;
  }
}

/** It looks at exactly the declared scope: a fallback would hand one owner another's credential. */
async function assigned({ db }: TenantScope, caller: Caller, name: string, declared: DeclaredBinding): Promise<Found> {
  const { scope = "tenant", key, app } = declared;
  const owner = ownerFor(scope, caller);
  if (owner === undefined) {
    const cure = "An owner must issue a token for a customer.";
    throw new Problem("binding_unassigned", `Binding "${name}" is per customer, and this token has none. ${cure}`);
  }
  const assignment = await db.assignment.findFirst({
    where: { scope, owner, key, current: true, revokedAt: null },
    include: { connection: { include: { app: true } } },
  });
  if (assignment && assignment.connection.app.key === app) {
    return { connection: assignment.connection, assignmentId: assignment.id };
  }
  const whom = scope === "tenant" ? "the tenant" : `${scope} ${owner}`;
  const cure = `An owner must assign a Connection of the App "${app}" to ${whom}, under the key "${key}".`;
  throw new Problem("binding_unassigned", `Binding "${name}" has no Assignment for ${whom}. ${cure}`);
}

async function fixed({ db, tenant }: TenantScope, crn: string): Promise<Found> {
  const name = connectionNameIn(crn, tenant.slug) ?? "";
  return {
    connection: await db.connection.findFirstOrThrow({ where: { name }, include: { app: true } }),
    assignmentId: null,
  };
}

/** A Connection that is tied to a customer serves no other, and no caller who has none. */
export function isOpenTo(connection: { customerId: string | null }, customerId: string | null): boolean {
  return connection.customerId === null || connection.customerId === customerId;
}

export async function resolvePin(
  scope: TenantScope,
  caller: Caller,
  name: string,
  declared: DeclaredBinding,
): Promise<Pin> {
  const { connection, assignmentId } = await (declared.crn
    ? fixed(scope, declared.crn)
    : assigned(scope, caller, name, declared));
  if (!isOpenTo(connection, caller.ids.customerId)) {
    const cure = "An owner must issue a token for that customer, or bind another Connection.";
    throw new Problem(
      "forbidden",
      `Binding "${name}" leads to the Connection of a customer that is not this token's. ${cure}`,
    );
  }
  const contract = own(caller.deployment.contracts, connection.app.key) ?? connection.app.revision;
  return { connectionId: connection.id, revision: connection.revision, contract, assignmentId };
}

/** Resolves each binding from the token alone. */
export async function resolvePins(scope: TenantScope, caller: Caller): Promise<Pins> {
  const pins: Pins = {};
  for (const [name, declared] of Object.entries(caller.deployment.manifest.bindings))
    pins[name] = await resolvePin(scope, caller, name, declared);
  return pins;
}
