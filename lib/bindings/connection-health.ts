import type { App } from "@/lib/contract/catalog";
import { pausedTools } from "@/lib/contract/pins";
import type { PinnedTool } from "@/lib/contract/schema/mcp";
import type { TenantScope } from "@/lib/platform/database/database";
import type { Prisma } from "@/lib/platform/database/rows";
import type { Tables } from "@/lib/platform/database/tenant";
import { parseJson } from "@/lib/platform/json";
import type { Platform } from "@/lib/platform/platform";
import { offeredTo } from "@/lib/platform/stdio-servers";
import { stdioNameOf } from "@/lib/upstream/address";
import { NeedsAuthorization } from "@/lib/upstream/refresh-grant";
import { trySecret } from "@/lib/upstream/sealed-secret";
import type { Settings } from "./connection";
import { loadApp } from "./contracts";
import { type Standing, standingOf } from "./run";
import { assignmentPage, type Trouble } from "./trouble";
import { unusableSettings } from "./unusable-settings";

const include = {
  app: true,
  customer: true,
  toolListing: true,
  revisions: { orderBy: { number: "desc" }, take: 1 },
} as const;

/** A Connection with all that its health depends on. */
export interface ConnectionState {
  readonly row: Prisma.ConnectionGetPayload<{ include: typeof include }>;
  readonly settings: Settings;
  /** At the revision in use. */
  readonly app: App;
}

export type HealthContext = Platform & TenantScope;

/** By name. Removed ones too, unless `where` leaves them out. */
export async function loadConnectionStates(
  db: Tables,
  where: Prisma.ConnectionWhereInput,
  take?: number,
): Promise<ConnectionState[]> {
  const states: ConnectionState[] = [];
  for (const row of await db.connection.findMany({ where, include, orderBy: { name: "asc" }, take })) {
    const settings = parseJson(row.revisions[0]?.settings ?? "") as Settings;
    states.push({ row, settings, app: await loadApp(db, row.app) });
  }
  return states;
}

function troubleOfStanding(standing: Standing, { row: { name, app } }: ConnectionState): Trouble {
  const page = `/connections/${name}`;
  const troubles: Record<Standing, Omit<Trouble, "code">> = {
    connection_removed: {
      detail: `Connection "${name}" has been removed. An owner must put another in its place.`,
      page: "/connections",
    },
    app_removed: {
      detail: `The App "${app.key}" of Connection "${name}" has been removed. An owner must load its Contract again, or remove the Connection.`,
      page,
    },
    connection_disabled: { detail: `Connection "${name}" is disabled. An owner must enable it.`, page },
    app_disabled: { detail: `App "${app.key}" is disabled. An owner must enable it.`, page: `/apps/${app.key}` },
  };
  return { code: standing, ...troubles[standing] };
}

function credentialTrouble({ keyring }: HealthContext, { row, settings }: ConnectionState): Trouble | null {
  const { id, name, secret } = row;
  const trouble = (code: Trouble["code"], detail: string): Trouble => ({ code, detail, page: `/connections/${name}` });
  if (secret !== null && !trySecret(keyring, { id, baseUrl: settings.base_url }, secret)) {
    const cure = "An owner must set it again, or the operator restore the COUNTERSIGN_SECRET that it was stored under.";
    return trouble("unreadable_secret", `The credential of Connection "${name}" cannot be decrypted. ${cure}`);
  }
  if (row.needsAuthorization) return trouble("needs_authorization", new NeedsAuthorization(name).message);
  if (row.refusedAt && secret !== null) {
    const cure = "An owner must replace it. If it works again, a test or a call clears this.";
    return trouble("credential_refused", `The App refused the credential of Connection "${name}". ${cure}`);
  }
  const lack = `Connection "${name}" has no credential`;
  if (row.refusedAt) return trouble("no_credential", `${lack}, and its App asks for one. An owner must set one.`);
  if (secret !== null || row.needsNoSecret || stdioNameOf(settings.base_url) !== null) return null;
  return trouble("no_credential", `${lack}. An owner must set one, or choose None if its App needs none.`);
}

function settingsTroubles({ config, tenant }: HealthContext, { row, settings }: ConnectionState, app: App): Trouble[] {
  return unusableSettings(app, settings, offeredTo(config.stdioServers, tenant.slug)).map(({ path, message }) => ({
    code: "bad_settings",
    detail: `An owner must correct ${path.slice(1)} of Connection "${row.name}". ${message}`,
    page: `/connections/${row.name}`,
  }));
}

/** By what the server last listed. A listing holds no tools where they were as the revision in use pins them. */
export function toolsPausedOn({ row: { toolListing }, settings, app: current }: ConnectionState, app: App): string[] {
  if (!toolListing?.digest || toolListing.baseUrl !== settings.base_url) return [];
  const { tools } = toolListing;
  return pausedTools(app, tools ? (parseJson(tools) as unknown as PinnedTool[]) : [...current.pins.values()]);
}

/** What stands in the way of calls through a Connection, whoever makes them. `app` is the revision that they use. */
export function connectionTroubles(context: HealthContext, state: ConnectionState, app = state.app): Trouble[] {
  const { name } = state.row;
  const standing = standingOf(state.row);
  const troubles = standing ? [troubleOfStanding(standing, state)] : [];
  if (standing === "connection_removed" || standing === "app_removed") return troubles;
  const credential = credentialTrouble(context, state);
  if (credential) troubles.push(credential);
  troubles.push(...settingsTroubles(context, state, app));
  const paused = toolsPausedOn(state, app);
  if (paused.length > 0) {
    const cure = "An owner must accept the change on the App's page, and deploy its agents with it.";
    const detail = `The server of Connection "${name}" has changed, so these tools are paused: ${paused.join(", ")}. ${cure}`;
    troubles.push({ code: "tools_paused", detail, page: `/apps/${app.key}` });
  }
  return troubles;
}

export function wrongCustomer({ row }: ConnectionState, slot: { scope: string; owner: string }): Trouble {
  const whom = slot.owner === "" ? "the whole tenant" : slot.owner;
  const fault = `Connection "${row.name}" serves only the customer ${row.customer?.key}, but is assigned to ${whom}.`;
  const cure = "An owner must assign another, or change the Connection's customer.";
  return { code: "wrong_customer", detail: `${fault} ${cure}`, page: assignmentPage(slot) };
}

/** Gives the health of each of these Connections: its own troubles, and its Assignments to other customers. */
export async function healthOfConnections(
  context: HealthContext,
  states: readonly ConnectionState[],
): Promise<(state: ConnectionState) => Trouble[]> {
  const tied = states.flatMap(({ row }) => (row.customerId === null ? [] : row.id));
  const where = { connectionId: { in: tied }, scope: "customer", current: true, revokedAt: null } as const;
  const assignments = tied.length > 0 ? await context.db.assignment.findMany({ where }) : [];
  return (state) => [
    ...connectionTroubles(context, state),
    ...assignments
      .filter(({ connectionId, owner }) => connectionId === state.row.id && owner !== state.row.customer?.key)
      .map((assignment) => wrongCustomer(state, assignment)),
  ];
}
