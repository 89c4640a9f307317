import { z } from "zod";
import { loadMember, type MemberContext, servesCustomer } from "@/lib/access/member";
import { recordEvent } from "@/lib/audit/record-event";
import { type Customer, findCustomer } from "@/lib/bindings/caller";
import { actsForCaller, type Settings } from "@/lib/bindings/connection";
import { healthOfConnections, loadConnectionStates } from "@/lib/bindings/connection-health";
import { loadApp } from "@/lib/bindings/contracts";
import { type FoundConnection, findConnection } from "@/lib/bindings/find-connection";
import { isPause, type Trouble, troublesSchema } from "@/lib/bindings/trouble";
import { Barred } from "@/lib/connectors/connector";
import { invalidInput, Problem, under } from "@/lib/platform/errors";
import { emailSchema, nameSchema, text } from "@/lib/platform/schemas";
import type { Services } from "@/lib/services";
import { sealSecret, trySecret } from "@/lib/upstream/sealed-secret";
import {
  changeSecret,
  type Secret,
  type SecretChanges,
  secretChangesSchema,
  secretSchema,
} from "@/lib/upstream/secret";
import { MOST_READS, type Trial, trialRead } from "./trial-read";

const NOT_OAUTH = "An OAuth secret cannot be tried without storing it. Apply it, then test.";

export const testRequestSchema = z.strictObject({
  principal: emailSchema.nullish().describe("The member to read as. Left out: you."),
  customer: nameSchema.nullish().describe("Left out: the customer that the Connection is tied to, if any."),
  resource: text(200).nullish().describe("The key of the Resource to list. Left out: the first that needs no parent."),
  parent: z.record(z.string(), z.string()).optional(),
  secret: secretSchema
    .refine(({ type }) => type !== "oauth2", NOT_OAUTH)
    .optional()
    .describe("Tried in place of the stored one, and not kept."),
  secret_changes: secretChangesSchema.optional(),
});

export const connectionTestSchema = z.object({
  ok: z.boolean().describe("The read was answered, and nothing else is wrong. A disabled Connection can pass."),
  answered: z.boolean().describe("The App answered the read."),
  troubles: troublesSchema,
  detail: z.string().describe("What happened and, if it failed, who must do what. It holds no record's values."),
  operation: z.string().nullable().describe("The operation that was called."),
  ms: z.number(),
});
export type ConnectionTest = z.output<typeof connectionTestSchema>;

type Context = Services & MemberContext;

async function customerFor(
  { db, member }: Context,
  named: string | null,
  tied: string | null,
): Promise<Customer | null> {
  const key = named ?? tied;
  const refuse = (message: string): Problem => invalidInput([{ path: "/customer", message }]);
  if (tied !== null && key !== tied) throw refuse(`This Connection is tied to the customer ${tied}. Leave it out.`);
  if (!servesCustomer(member, key)) {
    throw new Problem("forbidden", `You may act only for ${member.customers.join(", ")}. Name one as "customer".`);
  }
  const customer = key === null ? null : await findCustomer(db, { key });
  if (key !== null && !customer) throw refuse("No customer has this key.");
  return customer;
}

function sealedFor({ keyring }: Context, id: string, settings: Settings, candidate: Secret): string {
  return sealSecret(keyring, { id, baseUrl: settings.base_url }, candidate);
}

async function isBarredFromRest(read: (skip: number) => Promise<Trial>): Promise<boolean> {
  for (let skip = 1; skip < MOST_READS; skip++) {
    const { operation, problem } = await read(skip);
    if (operation === null) break;
    if (!(problem instanceof Barred)) return false;
  }
  return true;
}

async function troublesOf(context: Context, id: string): Promise<Trouble[]> {
  const states = await loadConnectionStates(context.db, { id });
  return states.flatMap(await healthOfConnections(context, states));
}

function changedSecret({ keyring }: Context, { row, settings }: FoundConnection, changes: SecretChanges): Secret {
  const changed = changeSecret(trySecret(keyring, { id: row.id, baseUrl: settings.base_url }, row.secret), changes);
  if (!changed.ok) throw invalidInput(under("/secret_changes", changed.issues));
  if (changed.value.type === "oauth2") throw invalidInput([{ path: "/secret_changes", message: NOT_OAUTH }]);
  return changed.value;
}

/** Makes a real read through a Connection, as an agent of this principal and customer would. */
export async function testConnection(
  context: Context,
  name: string,
  { secret_changes, ...request }: z.output<typeof testRequestSchema>,
): Promise<ConnectionTest> {
  const { db, member, actor, upstream } = context;
  const { row, settings } = await findConnection(db, member, name);
  if (secret_changes) request.secret ??= changedSecret(context, { row, settings }, secret_changes);
  const customer = await customerFor(context, request.customer ?? null, row.customer?.key ?? null);
  const principal = await loadMember(db, { email: request.principal ?? member.email });
  if (!principal) throw invalidInput([{ path: "/principal", message: "No member has this address." }]);

  if (row.app.removedAt) {
    const troubles = await troublesOf(context, row.id);
    return { ok: false, answered: false, troubles, detail: troubles[0]?.detail ?? "", operation: null, ms: 0 };
  }

  const started = performance.now();
  const sealedSecret = request.secret ? sealedFor(context, row.id, settings, request.secret) : row.secret;
  const connection = {
    id: row.id,
    tenantId: row.tenantId,
    name,
    settings,
    sealedSecret,
    isRefused: row.refusedAt !== null,
  };
  upstream.refusals.doubt(connection);
  if (row.needsAuthorization && !request.secret) {
    // If the grant is still dead, the read below says so.
    await upstream.grants.revive({ ...connection, baseUrl: settings.base_url }).catch(() => {});
  }
  const binding = { connection, app: await loadApp(db, row.app) };
  const read = (skip = 0): Promise<Trial> => trialRead(context, binding, { principal, customer }, { ...request, skip });
  const { problem, ...trial } = await read();
  const ms = Math.round(performance.now() - started);
  // Otherwise it may be this member, or what they chose to read, that is barred.
  const isAboutCredential = !(request.secret || request.resource || request.parent || actsForCaller(settings));
  if (problem instanceof Barred && isAboutCredential && (await isBarredFromRest(read)))
    await upstream.refusals.note(connection, true);
  // A secret that is only being tried is judged by the read alone.
  const troubles = request.secret ? [] : await troublesOf(context, row.id);
  const ok = trial.ok && troubles.every(isPause);
  const about = { connection: name, principal: principal.email, customer: customer?.key };
  await db.transaction(async (tx) => {
    const operation = trial.operation ?? undefined;
    recordEvent(tx, { type: "connection.tested", actor, ...about, operation, outcome: ok ? "ok" : "failed" });
  });
  return { ...trial, ok, answered: trial.ok, troubles, ms };
}
