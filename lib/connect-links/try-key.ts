import { loadMembers, type Member } from "@/lib/access/member";
import { findConnection } from "@/lib/bindings/find-connection";
import { MissingValue } from "@/lib/bindings/template";
import { MOST_READS, type Trial, trialRead } from "@/lib/calls/trial-read";
import { CredentialRefused, NotThere, Throttled } from "@/lib/connectors/connector";
import { Problem } from "@/lib/platform/errors";
import { sealSecret } from "@/lib/upstream/sealed-secret";
import type { Secret } from "@/lib/upstream/secret";
import type { OpenLink } from "./open-link";

export function refused({ app }: OpenLink): Problem {
  return new Problem("app_rejected", `${app.name} did not accept this. Check what you entered, and try again.`);
}

/** The App's words are left out: the holder of a link is no member. */
function unanswered({ app }: OpenLink): Problem {
  const cure = "The link still works: try again later, and tell its sender if this lasts.";
  return new Problem("app_error", `${app.name} gave no clear answer, so nothing was stored. ${cure}`);
}

/** A Connection may send attributes that the link's maker lacks. Then it reads as a member who has them. */
async function* principalsFor({ context: { db }, row, slot, values }: OpenLink): AsyncGenerator<Member> {
  if (!slot) {
    const where = { scope: "principal", current: true, revokedAt: null, connection: { name: row.connection } } as const;
    const owners = await db.assignment.findMany({ where, take: 1 });
    yield* await loadMembers(db, { email: { in: owners.map(({ owner }) => owner) } });
  }
  yield values.principal;
  if (slot?.scope !== "principal") yield* await loadMembers(db, { NOT: { attributes: { equals: {} } } });
}

type Read = (sealedSecret: string | null, skip: number) => Promise<Trial>;

function isRefusal({ problem }: Trial): boolean {
  return problem instanceof NotThere || (problem?.code === "app_rejected" && !(problem instanceof Throttled));
}

/**
 * The proof of a key is a read that the App answers with it and refuses without. Reads that it answers to anyone, such
 * as a public list, count only if all are such. Null if no read could be made.
 */
async function judgeByReads(link: OpenLink, sealedSecret: string, read: Read): Promise<boolean | null> {
  let failure: Problem | undefined;
  const keyless: Trial[] = [];
  for (let skip = 0; skip < MOST_READS; skip++) {
    const { ok, problem } = await read(sealedSecret, skip);
    if (ok) {
      keyless.push(await read(null, skip));
      if (keyless.some(isRefusal)) return true;
      continue;
    }
    if (!problem || problem instanceof MissingValue) break;
    if (problem instanceof CredentialRefused) throw refused(link);
    if (problem instanceof Throttled || !["app_rejected", "app_error"].includes(problem.code)) throw unanswered(link);
    failure ??= problem.code === "app_rejected" ? refused(link) : unanswered(link);
  }
  if (failure) throw failure;
  return keyless.length > 0 ? keyless.every(({ ok }) => ok) : null;
}

/** Whether the App took the key. False if there is no read that shows it. Any other result is thrown. */
export async function tryKey(link: OpenLink, secret: Secret): Promise<boolean> {
  const { context, row, offer, app, slot, values } = link;
  // A Connection may have been edited since the link that renews it was made.
  const { settings } = slot ? offer : await findConnection(context.db, context.member, row.connection);
  const sealed = sealSecret(context.keyring, { id: row.id, baseUrl: offer.settings.base_url }, secret);
  const connection = { id: row.id, tenantId: row.tenantId, name: row.connection, settings };
  for await (const principal of principalsFor(link)) {
    const read: Read = (sealedSecret, skip) =>
      trialRead(context, { connection: { ...connection, sealedSecret }, app }, { ...values, principal }, { skip });
    const isTaken = await judgeByReads(link, sealed, read);
    if (isTaken !== null) return isTaken;
  }
  return false;
}
