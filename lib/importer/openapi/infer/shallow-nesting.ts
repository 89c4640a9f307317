import { ANY, shapeOf, startsWith } from "@/lib/importer/openapi/document/route-path";
import type { Shape } from "@/lib/importer/shapes/shape";
import { snake } from "@/lib/importer/words";
import { ancestorsOf, type Found, isEmbedded, recordOf } from "./found";
import type { RouteTable } from "./route-table";

/**
 * The field by which a record names its parent, a pattern in which `{}` stands for the parent's parameter, and the
 * field of the parent that it holds.
 */
export type Tie = readonly [field: string, pattern: string, held: string];

/** A parent that its path names by a slug is still named by its id in its children. */
export function findTie(resource: Found, parentIdField: string, allowsUrl: boolean): Tie | null {
  const { parent } = resource;
  const hasId = parent?.routes.detail && recordOf(parent).properties.has("id");
  return tieBy(resource, parentIdField, allowsUrl) ?? (hasId && allowsUrl ? tieBy(resource, "id", false) : null);
}

/** The fields by which a link names the record at its other end, such as `issue_to_id` beside `issue_id`. */
export function otherEnds(resource: Found, tied: string): string[] {
  const noun = resource.parent?.noun;
  const end = "(to|from|source|target|related|linked|inward|outward)";
  const pattern = new RegExp(`^(${noun}_${end}|${end}_${noun})_id$`);
  return [...recordOf(resource).properties.keys()].filter((name) => name !== tied && pattern.test(snake(name)));
}

function tieBy(resource: Found, parentIdField: string, allowsUrl: boolean): Tie | null {
  const { parent } = resource;
  if (!parent) return null;
  const inShape = (record: Shape): Tie | null => {
    const isQualified = parentIdField.includes("_");
    const plain = record.find(`${parent.noun}_${parentIdField}`, ...(isQualified ? [parentIdField] : []));
    if (plain && record.at(plain).isScalar) return [plain, ANY, parentIdField];
    if (!allowsUrl) return null;
    const named = record.find(parent.noun);
    if (named && record.at(named).properties.has(parentIdField))
      return [`${named}.${parentIdField}`, ANY, parentIdField];
    if (named && record.at(named).type === "integer" && parentIdField === "id") return [named, ANY, "id"];
    const url = record.find(`${parent.noun}_url`);
    return url ? [url, `*/${parent.collection.at(-1)}/${ANY}`, parentIdField] : null;
  };
  const tie = inShape(recordOf(resource));
  // The gateway passes over listed records that lack the field.
  const listed = resource.listed?.shape;
  return tie && (!listed?.properties.size || listed.properties.has(tie[0].split(".")[0] ?? "")) ? tie : null;
}

/**
 * Frameworks list records under their parent, and reach one at a shorter route. The nested Resource borrows those
 * routes where a record says whose it is. A lender that has nothing else is then no Resource of its own.
 */
export function borrowRoutes(resources: Found[], table: RouteTable, idFieldOf: (parent: Found) => string): Found[] {
  const lenders = new Map<string, Found[]>();
  for (const each of resources.filter(({ member, routes }) => member && routes.detail)) {
    lenders.set(each.noun, [...(lenders.get(each.noun) ?? []), each]);
  }
  const absorbed = new Set<Found>();
  for (const resource of resources) {
    const { parent, routes, collection } = resource;
    if (!parent || !routes.list || routes.detail || isEmbedded(resource) || collection.at(-1) === ANY) continue;
    const lender = lenders.get(resource.noun)?.find((other) => {
      const scope = other.collection.slice(0, other.collection.lastIndexOf(ANY) + 1);
      const isApart = other !== parent && other.parent !== parent && !ancestorsOf(resource).includes(other);
      return isApart && startsWith(collection, scope) && recordOf(other).isLike(recordOf(resource));
    });
    if (!lender?.member || !findTie(resource, idFieldOf(parent), true)) continue;
    resource.lender = lender;
    routes.detail = lender.routes.detail;
    for (const kind of ["update", "delete"] as const) {
      if (!routes[kind] || routes[kind].isDeprecated) routes[kind] = lender.routes[kind] ?? routes[kind];
    }
    const below = `${shapeOf(lender.member)}/`;
    const isBare = !lender.routes.list && !lender.routes.create;
    if (isBare && !table.endpoints.some(({ path }) => shapeOf(path.segments).startsWith(below))) absorbed.add(lender);
  }
  return resources.filter((each) => !absorbed.has(each));
}
