import {
  boolCoreTag,
  CORE_SCHEMA,
  floatCoreTag,
  intCoreTag,
  mapTag,
  mergeTag,
  NOT_RESOLVED,
  type ScalarTagDefinition,
  type Schema,
} from "js-yaml";
import { isObject, type Json, type JsonObject } from "@/lib/platform/json";

/** A scalar such as 0010 or 1.10, until it is known whether its text or its value is meant. */
class Respelled {
  readonly text: string;
  readonly value: number | boolean;

  constructor(text: string, value: number | boolean) {
    this.text = text;
    this.value = value;
  }
}

function keepingText(tag: ScalarTagDefinition<number | boolean>): ScalarTagDefinition {
  return {
    ...tag,
    resolve(source, isExplicit, name) {
      const value = tag.resolve(source, isExplicit, name);
      return value === NOT_RESOLVED || isExplicit || String(value) === source ? value : new Respelled(source, value);
    },
  };
}

function textOf(key: unknown): unknown {
  return key instanceof Respelled ? key.text : key;
}

const textKeyedMap: typeof mapTag = {
  ...mapTag,
  addPair: (map, key, value) => mapTag.addPair(map, textOf(key), value),
  has: (map, key) => mapTag.has(map, textOf(key)),
};

/** What is read with it must go through `settleScalars`. */
export const YAML_SCHEMA: Schema = CORE_SCHEMA.withTags(
  mergeTag,
  textKeyedMap,
  ...[boolCoreTag, intCoreTag, floatCoreTag].map(keepingText),
);

const VALUE_KEYS = ["enum", "const", "default", "example"];

function isTextMeant(holder: JsonObject, key: string): boolean {
  if (key === "version") return true;
  if (!VALUE_KEYS.includes(key)) return false;
  const types = [holder.type ?? []].flat().filter((type) => type !== "null");
  if (types.length > 0) return types.every((type) => type === "string");
  const choices = key === "enum" ? [holder.enum].flat() : [];
  return choices.some((each) => each instanceof Respelled && typeof each.value === "number");
}

/** Gives each scalar as it was typed where text is meant, as in the enum of a string, and its value elsewhere. */
export function settleScalars(value: Json, asText = false): Json {
  if (value instanceof Respelled) return asText ? value.text : value.value;
  if (Array.isArray(value)) return value.map((item) => settleScalars(item, asText));
  if (!isObject(value)) return asText && value !== null ? String(value) : value;
  // A copy, since an alias can put one list under two types.
  return Object.fromEntries(
    Object.entries(value).map(([key, member]) => [key, settleScalars(member, isTextMeant(value, key))]),
  );
}
