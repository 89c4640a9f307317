import type { StandardOperation } from "@/lib/contract/catalog";
import type { Endpoint } from "@/lib/importer/openapi/document/endpoints";
import { ANY, paramCount, type RoutePath, wordsOf } from "@/lib/importer/openapi/document/route-path";
import { findDetail, findRecord, type Held } from "@/lib/importer/shapes/envelope";
import { areDifferentIds } from "@/lib/importer/shapes/identity";
import { isResourceObject } from "@/lib/importer/shapes/json-api";
import { Shape } from "@/lib/importer/shapes/shape";
import { singular } from "@/lib/importer/words";

/** Last words of a path that say how a collection is seen, and not what it holds. */
export const VIEW = /^(search|list|all|index|query|get_?all|find.*)$/i;

/** As in `/groups/by-id/{id}`. */
export const LOOKUP = /^by[-_]/i;

/** A Resource as it is found among the routes, before it is named and declared. */
export interface Found {
  /** What one record is called. */
  readonly noun: string;
  readonly collection: readonly string[];
  /** The segments of one record's route, under which others may be nested. */
  member: readonly string[] | null;
  readonly routes: Partial<Record<StandardOperation, Endpoint>>;
  /** The records of the list's answer. */
  listed: Held | null;
  parent: Found | null;
  /** The Resource whose routes to one record this one uses, because it has none below its list. */
  lender: Found | null;
  /** The POSTs beside its list that are taken to only read: its other searches, and its count. */
  readonly postReads: Endpoint[];
}

export function nounOf(segments: readonly string[]): string {
  const words = wordsOf(segments);
  return singular(words.findLast((word) => !VIEW.test(word) && !LOOKUP.test(word)) ?? words.at(-1) ?? "record");
}

export function detailOf({ routes, noun, member }: Found): Held | null {
  // A lone record may be no more than a list, such as a repository's topics.
  return routes.detail?.answer ? (member || routes.list ? findDetail : findRecord)(routes.detail.answer, noun) : null;
}

/** A record as the App sends it. Of a list's and a detail's, the one that is described. */
export function sentRecord(found: Found): Shape {
  const shapes = [detailOf(found)?.shape, found.listed?.shape];
  return shapes.find((shape) => shape?.properties.size) ?? Shape.ofValue({});
}

/** The fields of a record, which JSON:API keeps one level down. */
export function recordOf(found: Found): Shape {
  const sent = sentRecord(found);
  return isResourceObject(sent) ? sent.at("attributes") : sent;
}

/** How many of the parameters of a record's route make its id. The others say where it lives. */
export function idLength(found: Found): number {
  if (found.lender) return idLength(found.lender);
  if (!found.member) return 0;
  const above = found.routes.list || found.routes.create ? found.collection : (found.parent?.member ?? []);
  return paramCount(found.member) - paramCount(above);
}

export function ancestorsOf({ parent }: Found): Found[] {
  return parent ? [parent, ...ancestorsOf(parent)] : [];
}

/** Whether a path that starts as a record's route does is about that record. In `/pulls/{base}/{head}` it is not. */
export function isAbout(path: RoutePath, found: Found): boolean {
  const { member, routes, noun } = found;
  if (!member) return false;
  const at = paramCount(member) - 1;
  const own = (routes.detail ?? routes.update ?? routes.delete)?.path.params[at];
  if (own === path.params[at]) return true;
  return (
    path.segments[member.length] !== ANY && !areDifferentIds(recordOf(found), noun, [own ?? "", path.params[at] ?? ""])
  );
}

/** Whether its list is a field of its parent's record. */
export function isEmbedded({ routes, parent }: Found): boolean {
  return routes.list !== undefined && routes.list === parent?.routes.detail;
}
