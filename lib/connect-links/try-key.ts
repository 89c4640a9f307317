import { loadMembers, type Member } from "@/lib/access/member";
import { MissingValue } from "@/lib/bindings/template";
import { trialRead } from "@/lib/calls/trial-read";
import { CredentialRefused, Throttled } from "@/lib/connectors/connector";
import { Problem } from "@/lib/platform/errors";
import { sealSecret } from "@/lib/upstream/sealed-secret";
import type { Secret } from "@/lib/upstream/secret";
import type { OpenLink } from "./open-link";

/** A key with few rights may be barred from one list and still be right. */
const MOST_READS = 3;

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

/** Whether the App took the key. False if there is no read by which to ask it. Any other result is thrown. */
export async function tryKey(link: OpenLink, secret: Secret): Promise<boolean> {
  const { context, row, offer, app, values } = link;
  const { settings } = offer;
  const sealedSecret = sealSecret(context.keyring, { id: row.id, baseUrl: settings.base_url }, secret);
  const connection = { id: row.id, tenantId: row.tenantId, name: row.connection, settings, sealedSecret };
  for await (const principal of principalsFor(link)) {
    let isBarred = false;
    for (let skip = 0; skip < MOST_READS; skip++) {
      const { ok, problem } = await trialRead(context, { connection, app }, { ...values, principal }, { skip });
      if (ok) return true;
      if (!problem || problem instanceof MissingValue) break;
      if (problem instanceof CredentialRefused) throw refused(link);
      if (problem instanceof Throttled || problem.code !== "app_rejected") throw unanswered(link);
      isBarred = true;
    }
    if (isBarred) throw refused(link);
  }
  return false;
}
