import type { App } from "@/lib/contract/catalog";
import type { TenantScope } from "@/lib/platform/database/database";
import type { AppRow, ConnectionRow, RunRow } from "@/lib/platform/database/rows";
import type { Tables } from "@/lib/platform/database/tenant";
import { Problem } from "@/lib/platform/errors";
import { parseJson } from "@/lib/platform/json";
import { type Caller, callerKey } from "./caller";
import type { Bound } from "./caller-rows";
import type { Connection, Settings } from "./connection";
import { loadApp } from "./contracts";
import { crnOf } from "./crn";
import type { Manifest } from "./manifest";
import { isOpenTo, type Pin, type Pins } from "./pins";

/** Why calls are refused. A pause holds a Step; anything else fails it. */
export type Stop = {
  readonly paused: boolean;
  readonly code: "unavailable" | "binding_unassigned";
  readonly detail: string;
};

/** A binding as a Run pinned it, with the state that its Connection and App have now. */
export interface Binding {
  readonly name: string;
  readonly crn: string;
  readonly connection: Connection;
  readonly app: App;
  readonly stop: Stop | null;
}

export interface Run {
  readonly id: string;
  readonly callerKey: string;
  readonly expiresAt: Date;
  readonly manifest: Manifest;
  readonly pins: Pins;
  readonly bindings: ReadonlyMap<string, Binding>;
  /** Set for good once something that it pins has been revoked. */
  readonly ended: Stop | null;
}

/** A transaction will do in place of the tenant's handle, if `cached` keeps nothing. */
type RunScope = Omit<TenantScope, "db"> & { readonly db: Tables };

export function problemOf(stop: Stop): Problem {
  return new Problem(stop.code, stop.detail);
}

function unavailable(detail: string, paused = false): Stop {
  return { paused, code: "unavailable", detail };
}

async function revocationOf(db: Tables, name: string, id: string): Promise<Stop | null> {
  const { revokedAt, scope, owner, key } = await db.assignment.findFirstOrThrow({ where: { id } });
  if (revokedAt === null) return null;
  const fault = `This Run has ended, because the Assignment behind "${name}" was revoked.`;
  const renewed = await db.assignment.count({ where: { scope, owner, key, current: true, revokedAt: null } });
  if (renewed > 0) return unavailable(`${fault} Start a new Run.`);
  return { paused: false, code: "binding_unassigned", detail: `${fault} An owner must assign "${key}" again.` };
}

/**
 * A parameter that has been reserved since is closed to the Run too, because a pin never keeps authority alive.
 * Limits protect the App as it is now, so they are never pinned.
 */
async function pinnedSettings(db: Tables, row: ConnectionRow, pinned: number): Promise<Settings> {
  const revisions = await db.connectionRevision.findMany({
    where: { connectionId: row.id, number: { in: [pinned, row.revision] } },
    orderBy: { number: "asc" },
  });
  const both = revisions.map(({ settings }) => parseJson(settings) as Settings);
  return {
    ...(both[0] as Settings),
    reserved_params: both.flatMap((each) => each.reserved_params),
    limits: both.at(-1)?.limits,
  };
}

export type Standing = "connection_removed" | "app_removed" | "connection_disabled" | "app_disabled";

/** Why a Connection takes no calls. Null where it takes them. */
export function standingOf(row: ConnectionRow & { app: AppRow }): Standing | null {
  if (row.removedAt) return "connection_removed";
  if (row.app.removedAt) return "app_removed";
  if (row.disabled) return "connection_disabled";
  return row.app.disabled ? "app_disabled" : null;
}

type Pinned = { name: string; row: ConnectionRow & { app: AppRow }; settings: Settings; contract: string };

function stopOf({ name, row }: Pinned, customerId: string | null): Stop | null {
  const standing = standingOf(row);
  if (standing === "connection_removed" || standing === "app_removed" || !isOpenTo(row, customerId))
    return unavailable(`The Connection behind "${name}" has been taken away. An owner must bind another.`);
  if (!standing) return null;
  const what = standing === "connection_disabled" ? `Connection "${row.name}"` : `App "${row.app.key}"`;
  return unavailable(`${what} is disabled. An owner must enable it.`, true);
}

async function bindingOf({ db, tenant }: RunScope, pinned: Pinned, customerId: string | null): Promise<Binding> {
  const { name, row, settings, contract } = pinned;
  const isRefused = row.refusedAt !== null;
  return {
    name,
    crn: crnOf(tenant.slug, row.name),
    connection: { id: row.id, tenantId: tenant.id, name: row.name, settings, sealedSecret: row.secret, isRefused },
    app: await loadApp(db, row.app, contract),
    stop: stopOf(pinned, customerId),
  };
}

/** With why the Run has ended, if it has. */
async function readBinding(scope: RunScope, run: RunRow, name: string, pin: Pin): Promise<[Binding, Stop | null]> {
  const { db } = scope;
  const row = await db.connection.findFirstOrThrow({ where: { id: pin.connectionId }, include: { app: true } });
  let ended = pin.assignmentId === null ? null : await revocationOf(db, name, pin.assignmentId);
  if (pin.revision < row.originSince) {
    ended ??= unavailable(
      `This Run has ended, because Connection "${row.name}" moved to another origin or was set up anew. Start a new Run.`,
    );
  }
  const settings = await pinnedSettings(db, row, pin.revision);
  return [await bindingOf(scope, { name, row, settings, contract: pin.contract }, run.customerId), ended];
}

function byName(pins: Pins): [string, Pin][] {
  return Object.entries(pins).sort(([a], [b]) => a.localeCompare(b));
}

/** The bindings of a Run that pins what holds now. The caller has brought all their rows. */
export async function presentBindings(scope: RunScope, caller: Caller, pins: Pins): Promise<Map<string, Binding>> {
  const bindings = new Map<string, Binding>();
  for (const [name, { contract }] of byName(pins)) {
    const { connection, app, settings } = caller.bound[name] as Bound;
    const pinned = { name, row: { ...connection, app }, settings: parseJson(settings) as Settings, contract };
    bindings.set(name, await bindingOf(scope, pinned, caller.ids.customerId));
  }
  return bindings;
}

export function noSuchRun(): Problem {
  return new Problem("not_found", "There is no such Run for this token. POST /api/v1/runs admits a new one.");
}

export function loadRun(scope: RunScope, id: string): Promise<Run> {
  return scope.cached(`run ${id}`, async () => {
    const row = await scope.db.run.findFirst({ where: { id }, include: { deployment: true } });
    if (!row) throw noSuchRun();
    const pins = row.pins as Pins;
    const bindings = new Map<string, Binding>();
    let ended: Stop | null = null;
    for (const [name, pin] of byName(pins)) {
      const [binding, end] = await readBinding(scope, row, name, pin);
      bindings.set(name, binding);
      ended ??= end;
    }
    const manifest = row.deployment.manifest as Manifest;
    return { id, callerKey: callerKey(row), expiresAt: row.expiresAt, manifest, pins, bindings, ended };
  });
}
