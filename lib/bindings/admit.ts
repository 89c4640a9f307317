import { type Holder, type Requirement, whyTokensPaused } from "@/lib/access/sso/requirement";
import type { Actor } from "@/lib/audit/event";
import { recordEvent } from "@/lib/audit/record-event";
import type { TenantScope } from "@/lib/platform/database/database";
import type { Tx } from "@/lib/platform/database/tenant";
import { Problem } from "@/lib/platform/errors";
import { hashOf } from "@/lib/platform/hash";
import type { Platform } from "@/lib/platform/platform";
import { secondsAfter } from "@/lib/platform/time";
import { type Caller, namesOf } from "./caller";
import { type Pins, resolvePins } from "./pins";
import { loadRun, noSuchRun, presentBindings, problemOf, type Run, type Stop } from "./run";

export interface CallerContext extends Platform, TenantScope {
  readonly caller: Caller;
  readonly tokenId: string;
  readonly actor: Actor;
}

export function agentStop({ agent }: Pick<Caller, "agent">): Stop | null {
  if (!agent.disabled) return null;
  return { paused: true, code: "unavailable", detail: `Agent "${agent.name}" is disabled. An owner must enable it.` };
}

/** For work in a caller's name that no request of its token brings: its agent is disabled, or its tokens are paused. */
export function callerStop(context: Requirement, caller: Pick<Caller, "agent"> & { principal: Holder }): Stop | null {
  const detail = whyTokensPaused(context, caller.principal);
  return agentStop(caller) ?? (detail === null ? null : { paused: true, code: "unavailable", detail });
}

function requireEnabled(caller: Caller): void {
  const stop = agentStop(caller);
  if (stop) throw problemOf(stop);
}

async function createRun(tx: Tx, context: CallerContext, pins: Pins, implicitKey: string | null): Promise<string> {
  const { caller, actor, config } = context;
  const expiresAt = secondsAfter(new Date(), config.limits.run_seconds);
  const deployment = caller.deployment.number;
  const { id } = await tx.run.create({
    data: { ...caller.ids, deploymentNumber: deployment, pins, implicitKey, expiresAt },
  });
  recordEvent(tx, { type: "run.admitted", actor, ...namesOf(caller), runId: id, data: { deployment } });
  return id;
}

/** Admits a Run of its own, which keeps its pins when Assignments, Connections and Deployments change. */
export async function admitRun(context: CallerContext): Promise<Run> {
  requireEnabled(context.caller);
  const pins = resolvePins(context.caller);
  return loadRun(context, await context.db.transaction((tx) => createRun(tx, context, pins, null)));
}

/** The Run of the pins that hold now, so that a chat client needs to know nothing of Runs. */
async function findImplicitRun(context: CallerContext): Promise<Run> {
  const { caller, db } = context;
  const pins = resolvePins(caller);
  const implicitKey = hashOf([caller.key, caller.deployment.number, pins]);
  const last = caller.lastImplicitRun;
  if (last?.implicitKey === implicitKey && last.expiresAt > new Date()) {
    const { id, expiresAt } = last;
    const bindings = await presentBindings(context, caller, pins);
    return { id, callerKey: caller.key, expiresAt, manifest: caller.deployment.manifest, pins, bindings, ended: null };
  }
  const id = await db.transaction(async (tx) => {
    await tx.lock(implicitKey);
    const known = await tx.run.findFirst({ where: { implicitKey } });
    if (known && known.expiresAt > new Date()) return known.id;
    await tx.run.updateMany({ where: { implicitKey }, data: { implicitKey: null } });
    return createRun(tx, context, pins, implicitKey);
  });
  return loadRun(context, id);
}

/** One of the caller's own Runs, in whatever state. */
export async function ownRun(context: CallerContext, id: string): Promise<Run> {
  const run = await loadRun(context, id);
  if (run.callerKey !== context.caller.key) throw noSuchRun();
  return run;
}

/** The Run in which a call takes place: the one that it names, or else the implicit one. */
export async function enterRun(context: CallerContext, id: string | undefined): Promise<Run> {
  const { caller } = context;
  requireEnabled(caller);
  const run = await (id === undefined
    ? context.cached(`implicit run ${caller.key}`, () => findImplicitRun(context))
    : ownRun(context, id));
  if (run.ended) throw problemOf(run.ended);
  if (run.expiresAt > new Date()) return run;
  if (id === undefined) return findImplicitRun(context);
  throw new Problem("unavailable", "This Run has reached the end of its life. Start a new Run.");
}
