import { v7 as uuidv7 } from "uuid";
import type { Settings } from "@/lib/bindings/connection";
import { loadApp } from "@/lib/bindings/contracts";
import { unusableSettings } from "@/lib/bindings/unusable-settings";
import type { App } from "@/lib/contract/catalog";
import { supportedOperations } from "@/lib/contract/compile/build-app";
import { unique } from "@/lib/contract/values";
import { adviseChoices } from "@/lib/platform/choices";
import type { ConnectionRow, Prisma } from "@/lib/platform/database/rows";
import type { Tables } from "@/lib/platform/database/tenant";
import { type Issue, pointer, under } from "@/lib/platform/errors";
import { isObject, parseJson, stringifyJson } from "@/lib/platform/json";
import { offeredTo } from "@/lib/platform/stdio-servers";
import { atMostMs } from "@/lib/platform/time";
import { originOf, stdioNameOf } from "@/lib/upstream/address";
import { trySecret } from "@/lib/upstream/sealed-secret";
import { changeSecret, type Secret } from "@/lib/upstream/secret";
import { NO_SECRET, secretColumns } from "@/lib/upstream/secret-columns";
import { type Applying, indexBy, isSame, lookUp, noteChange, noteFault, noteRemoval, noteWarning } from "./applying";
import type { EntryOf, Located } from "./schema";

/** A Connection's row, with the settings of its present revision. */
type Stored = { row: ConnectionRow; settings: Settings };

/** The row stays, so that its name is never reused. Its credentials do not. */
async function removeConnections(applying: Applying, rows: readonly ConnectionRow[], path: string): Promise<void> {
  const where = { id: { in: rows.map((row) => row.id) } };
  await applying.tx.connection.updateMany({ where, data: { ...NO_SECRET, removedAt: applying.now } });
  await applying.tx.connectLink.deleteMany({ where: { connection: { in: rows.map((row) => row.name) } } });
  for (const { name } of rows) {
    noteRemoval(applying, "connection", name);
    applying.removed.connection.set(name, path);
  }
}

/** For those that go with their App or their customer, and so are not in the document. */
export async function removeConnectionsAlong(
  applying: Applying,
  rows: readonly ConnectionRow[],
  path: string,
): Promise<void> {
  await removeConnections(applying, rows, path);
  for (const { name } of rows)
    noteWarning(applying, path, `The Connection "${name}" is removed too, and its credential is erased.`);
}

/** A misspelt key would leave a Connection less confined than its author believes. */
function strayContext(app: App, { context }: Settings): Issue[] {
  const others = Object.entries(context).filter(([name]) => !app.context.includes(name));
  return others.flatMap(([name, value]) => {
    const path = pointer("context", name);
    const operations = [...app.resources.values()].flatMap(supportedOperations);
    const parents = operations.flatMap((operation) => operation.parentParams);
    if (parents.includes(name))
      return isObject(value) ? { path, message: "A parent parameter takes one value, not an object." } : [];
    const advice = adviseChoices(name, unique([...app.context, ...parents]));
    return { path, message: `No context or parent parameter has this name. ${advice}` };
  });
}

/** What would keep a Connection with these settings from being made now. */
export function faultsOfSettings(
  { config, slug }: Pick<Applying, "config" | "slug">,
  app: App,
  settings: Settings,
): Issue[] {
  const longest = config.limits.answer_longest_ms;
  return [
    ...unusableSettings(app, settings, offeredTo(config.stdioServers, slug)),
    ...((settings.timeout_ms ?? 0) > longest ? [{ path: "/timeout_ms", message: atMostMs(longest) }] : []),
    ...strayContext(app, settings),
  ];
}

function hasMoved(stored: Stored | undefined, settings: Settings): boolean {
  return stored !== undefined && originOf(stored.settings.base_url) !== originOf(settings.base_url);
}

function secretOf(
  applying: Applying,
  path: string,
  stored: Stored | undefined,
  { secret, secret_changes, base_url }: EntryOf<"connections">,
): Secret | null | undefined {
  if (!secret_changes) return secret;
  const at = `${path}/secret_changes`;
  if (secret !== undefined) return noteFault(applying, at, 'Give either this or "secret", not both.');
  // It opens only for the origin that it was given for.
  const old = stored && trySecret(applying.keyring, { id: stored.row.id, baseUrl: base_url }, stored.row.secret);
  const changed = changeSecret(old ?? null, secret_changes);
  if (changed.ok) return changed.value;
  applying.issues.push(...under(at, changed.issues));
}

async function loadStored(db: Tables, names: string[]): Promise<Map<string, Stored>> {
  const include = { revisions: { orderBy: { number: "desc" }, take: 1 } } as const;
  const rows = await db.connection.findMany({ where: { name: { in: names } }, include });
  return new Map(
    rows.map((row) => [row.name, { row, settings: parseJson(row.revisions[0]?.settings ?? "") as Settings }]),
  );
}

export async function applyConnections(applying: Applying, entries: readonly Located<"connections">[]): Promise<void> {
  const { tx, member } = applying;
  const longestMs = applying.config.limits.answer_longest_ms;
  const known = await loadStored(
    tx,
    entries.map(({ entry }) => entry.name),
  );
  const apps = indexBy(await tx.app.findMany({ where: { removedAt: null } }), (row) => row.key);
  const customers = indexBy(await tx.customer.findMany({ where: { removedAt: null } }), (row) => row.key);
  const created: Prisma.ConnectionCreateManyInput[] = [];
  const revisions: Prisma.ConnectionRevisionCreateManyInput[] = [];

  for (const { removed, entry, path } of entries) {
    const stored = known.get(entry.name);
    const row = stored?.row;
    if (removed) {
      if (row?.removedAt === null) await removeConnections(applying, [row], path);
      continue;
    }
    const { name, app: appKey, customer, secret: _, secret_changes: __, disabled, ...settings } = entry;
    const secret = secretOf(applying, path, stored, entry);
    const app = lookUp(applying, `${path}/app`, "App", apps, appKey);
    const customerId = (customer && lookUp(applying, `${path}/customer`, "customer", customers, customer)?.id) || null;
    if (!app) continue;
    // An App can be set up again as it was. Its Connection then starts afresh, and no earlier Run can use it.
    const returns = row?.removedWithApp === true && row.appId === app.id;
    const isRevised = !stored || returns || !isSame(stored.settings, settings);
    // Unchanged settings pass as they are, so that a Connection can always be disabled or given a new secret.
    if (isRevised) applying.issues.push(...under(path, faultsOfSettings(applying, await loadApp(tx, app), settings)));
    if (row?.removedAt && !returns)
      noteFault(
        applying,
        `${path}/name`,
        "A removed Connection had this name, and names are never reused. Choose another.",
      );
    else if (row && row.appId !== app.id)
      noteFault(applying, `${path}/app`, "A Connection's App cannot change. Make a new Connection.");
    else if (row?.secret && secret === undefined && hasMoved(stored, settings)) {
      noteFault(
        applying,
        `${path}/secret`,
        "Missing. A secret is tied to its origin, so a new origin needs it given again.",
      );
    }

    if (secret === undefined && !row?.secret && !row?.needsNoSecret && stdioNameOf(settings.base_url) === null)
      noteWarning(
        applying,
        `${path}/secret`,
        `The Connection "${name}" has no credential. Give one, or null if its App needs none.`,
      );
    if (1000 / (settings.limits?.requests_per_second ?? Infinity) > longestMs)
      noteWarning(
        applying,
        `${path}/limits/requests_per_second`,
        `At this rate no record can be changed: a write waits at most ${longestMs} ms after the read that checks it. Raise the rate, or have the operator raise answer_longest_ms.`,
      );

    const id = row?.id ?? uuidv7();
    const credential = secretColumns(applying, { id, baseUrl: settings.base_url }, row, secret);
    if (row && !isRevised && !credential && row.disabled === disabled && row.customerId === customerId) continue;
    const revision = (row?.revision ?? 0) + (isRevised ? 1 : 0);
    const data = {
      ...credential,
      revision,
      disabled,
      customerId,
      writeLimit: settings.limits?.writes ?? null,
      originSince: returns || hasMoved(stored, settings) ? revision : undefined,
      removedAt: null,
      removedWithApp: false,
    };
    if (row) await tx.connection.update({ where: { id }, data });
    else created.push({ ...data, id, name, appId: app.id });
    // An older link would undo this change, or take a credential to an address that its page did not show.
    if (row && (credential || hasMoved(stored, settings) || row.customerId !== customerId))
      await tx.connectLink.deleteMany({ where: { connection: name } });
    if (isRevised)
      revisions.push({
        connectionId: id,
        number: revision,
        settings: stringifyJson(settings),
        createdBy: member.email,
      });
    noteChange(applying, "connection", name, row !== undefined && !returns, {
      revision,
      disabled,
      customer: customer ?? null,
      secret_changed: credential !== undefined,
    });
  }
  await tx.connection.createMany({ data: created });
  await tx.connectionRevision.createMany({ data: revisions });
}
