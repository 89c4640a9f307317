import type { Scope } from "@/lib/platform/database/rows";
import { Problem } from "@/lib/platform/errors";
import { own } from "@/lib/platform/json";
import type { Caller } from "./caller";
import type { Bound } from "./caller-rows";
import type { DeclaredBinding } from "./manifest";

/** What one binding meant at admission. */
export type Pin = { connectionId: string; revision: number; contract: string; assignmentId: string | null };
export type Pins = Record<string, Pin>;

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

function boundTo(caller: Caller, name: string, { crn, scope = "tenant", key, app }: DeclaredBinding): Bound {
  const bound = own(caller.bound, name);
  if (bound && (crn || bound.app.key === app)) return bound;
  if (crn) throw new Error(`The Connection ${crn} of a Deployment is missing`);
  const owner = ownerFor(scope, caller);
  if (owner === undefined) {
    const cure = "An owner must issue a token for a customer.";
    throw new Problem("binding_unassigned", `Binding "${name}" is per customer, and this token has none. ${cure}`);
  }
  const whom = scope === "tenant" ? "the tenant" : `${scope} ${owner}`;
  const cure = `An owner must assign a Connection of the App "${app}" to ${whom}, under the key "${key}".`;
  throw new Problem("binding_unassigned", `Binding "${name}" has no Assignment for ${whom}. ${cure}`);
}

/** A Connection that is tied to a customer serves no other, and no caller who has none. */
export function isOpenTo(connection: { customerId: string | null }, customerId: string | null): boolean {
  return connection.customerId === null || connection.customerId === customerId;
}

export function resolvePin(caller: Caller, name: string, declared: DeclaredBinding): Pin {
  const { connection, app, assignmentId } = boundTo(caller, name, declared);
  if (!isOpenTo(connection, caller.ids.customerId)) {
    const cure = "An owner must issue a token for that customer, or bind another Connection.";
    throw new Problem(
      "forbidden",
      `Binding "${name}" leads to the Connection of a customer that is not this token's. ${cure}`,
    );
  }
  const contract = own(caller.deployment.contracts, app.key) ?? app.revision;
  return { connectionId: connection.id, revision: connection.revision, contract, assignmentId };
}

/** Resolves each binding from the token alone. */
export function resolvePins(caller: Caller): Pins {
  const bindings = Object.entries(caller.deployment.manifest.bindings);
  return Object.fromEntries(bindings.map(([name, declared]) => [name, resolvePin(caller, name, declared)]));
}
