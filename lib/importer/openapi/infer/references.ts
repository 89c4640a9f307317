import type { DeclaredField } from "@/lib/contract/schema/contract";
import { segmentsOf } from "@/lib/contract/values";
import { singular, snake } from "@/lib/importer/words";
import { ancestorsOf, type Found, recordOf } from "./found";
import { paramsOf } from "./names";

/** The noun that a field is about, and the field of that record which it holds. */
function mentionOf(name: string, { read_at, relationship, type }: DeclaredField): [noun: string, field: string] | null {
  if (relationship) return [singular(relationship), "id"];
  const [holder = "", ...inner] = segmentsOf(read_at ?? "");
  if (inner.length > 0) return [singular(holder), snake(inner.at(-1) ?? "")];
  const [, stem, ending] = /^(.+)_(s?id|uuid)s?$/.exec(snake(name)) ?? [];
  if (stem && ending) return [singular(stem), ending];
  return type === "integer" && singular(name) === snake(name) ? [snake(name), "id"] : null;
}

/** The Resource whose id a field holds. One that has a detail comes before one with only a list. */
export function findReference(
  from: Found,
  name: string,
  field: DeclaredField,
  byNoun: ReadonlyMap<string, Found[]>,
): Found | undefined {
  const [noun, held] = mentionOf(name, field) ?? [];
  const around = [from, ...ancestorsOf(from), null];
  const candidates = (byNoun.get(noun ?? "") ?? []).filter((other) => {
    const own = paramsOf(other).id;
    // A Resource with only a list knows its records by their `id`.
    const id =
      own.length === 0 && !other.routes.detail && recordOf(other).properties.has("id") ? [{ field: "id" }] : own;
    const idField = snake(id[0]?.field ?? "");
    const isOwnId = other === from && !field.relationship && !field.read_at;
    return (
      id.length === 1 &&
      !(field.type === "string" && !field.relationship && recordOf(other).at(id[0]?.field ?? "").type === "integer") &&
      [held, `${noun}_${held}`].includes(idField) &&
      around.includes(other.parent) &&
      !isOwnId
    );
  });
  return candidates.sort(
    (a, b) =>
      Number(!a.routes.detail) - Number(!b.routes.detail) ||
      around.indexOf(a.parent) - around.indexOf(b.parent) ||
      a.collection.length - b.collection.length,
  )[0];
}
