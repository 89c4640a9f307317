import type { Settings } from "@/lib/bindings/connection";
import { hasPlaceholder } from "@/lib/bindings/template";
import type { Tables } from "@/lib/platform/database/tenant";
import { isObject, type Json, own, parseJson } from "@/lib/platform/json";

export type Reaching = { id: string; appId: string; customerId: string | null };

/** Whether two contexts fix one parameter to different values. A template may stand for any value. */
function contradict(one: Json | undefined, other: Json | undefined): boolean {
  if (isObject(one) && isObject(other))
    return Object.entries(one).some(([key, value]) => contradict(value, own(other, key)));
  const isFixed = (value: Json | undefined): boolean =>
    value !== undefined && !isObject(value) && !hasPlaceholder(String(value));
  return isFixed(one) && isFixed(other) && String(one) !== String(other);
}

function leadAlike(one: Settings, other: Settings): boolean {
  const addressOf = ({ base_url }: Settings): string => new URL(base_url).href.replace(/\/+$/, "");
  return addressOf(one) === addressOf(other) && !contradict(one.context, other.context);
}

/** Another customer's account may have another record at the same address. */
export function sharedOrOwnedLike(connections: readonly Reaching[]): { OR: { customerId: string | null }[] } {
  return { OR: [{ customerId: null }, ...connections.map(({ customerId }) => ({ customerId }))] };
}

/** These Connections, and all others through which an id means the same record, or did at some revision. */
export async function reachingSameRecords(db: Tables, named: readonly Reaching[]): Promise<Reaching[]> {
  const rows = await db.connection.findMany({
    where: { appId: { in: named.map(({ appId }) => appId) }, ...sharedOrOwnedLike(named) },
    select: { id: true, appId: true, customerId: true, revisions: { select: { settings: true } } },
  });
  const all = rows.map(({ revisions, ...row }) => ({
    ...row,
    history: revisions.map(({ settings }) => parseJson(settings) as Settings),
  }));
  const places = all.filter(({ id }) => named.some((each) => each.id === id)).flatMap(({ history }) => history);
  return all.filter(({ history }) => history.some((settings) => places.some((place) => leadAlike(place, settings))));
}
