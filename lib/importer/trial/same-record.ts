import type { Resource } from "@/lib/contract/catalog";
import { fieldFor } from "@/lib/contract/records/target";
import type { Param } from "@/lib/contract/template";
import { textOf } from "@/lib/contract/values";
import { HANDLES } from "@/lib/importer/shapes/identity";
import { Shape } from "@/lib/importer/shapes/shape";
import { snake } from "@/lib/importer/words";
import type { JsonObject } from "@/lib/platform/json";

const MOST_FIELDS_TRIED = 5;
const ID_NAMES = ["id", "number", "iid", "uuid", "sid", "pk", ...HANDLES];

const isNaming = (name: string): boolean => ID_NAMES.includes(snake(name)) || /_(s?id|number)$/.test(snake(name));

/** A number and an id coincide for many records, and reading one of those would prove nothing about which is the id. */
export function mostTelling(listed: readonly JsonObject[]): JsonObject | undefined {
  const distinct = (record: JsonObject): number =>
    new Set(
      Object.keys(record)
        .filter(isNaming)
        .map((name) => textOf(record[name])),
    ).size;
  const middle = Math.floor(listed.length / 2);
  return [...listed.slice(middle), ...listed.slice(0, middle)].sort((a, b) => distinct(b) - distinct(a))[0];
}

/** The fields of a listed record that may be its id, where the declared one is not. */
export function idCandidates({ hidden }: Resource, param: Param, listed: JsonObject): string[] {
  const shape = Shape.ofValue(listed);
  const names = [
    ...ID_NAMES.flatMap((name) => shape.find(name) ?? []),
    ...Object.keys(listed).filter((name) => /(id|name)$/i.test(name)),
  ];
  return [...new Set(names)]
    .filter((name) => name !== fieldFor(param, listed) && /^[\w-]+$/.test(name) && !hidden.has(name))
    .slice(0, MOST_FIELDS_TRIED);
}

/** A detail may say more or less than a list does, but what names the record must agree. */
export function isSame(listed: JsonObject, read: JsonObject): boolean {
  const shared = Object.keys(listed).filter((name) => Object.hasOwn(read, name) && textOf(listed[name]) !== null);
  const naming = shared.filter(isNaming);
  const agrees = (name: string): boolean => textOf(listed[name]) === textOf(read[name]);
  return naming.length > 0 ? naming.every(agrees) : shared.some(agrees);
}
