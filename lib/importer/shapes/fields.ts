import type { DeclaredField } from "@/lib/contract/schema/contract";
import { segmentsOf } from "@/lib/contract/values";
import { compact, singular, snake, summarize } from "@/lib/importer/words";
import { pointer } from "@/lib/platform/errors";
import type { JsonObject } from "@/lib/platform/json";
import { namingField } from "./identity";
import { isResourceObject, relationshipsOf } from "./json-api";
import type { Shape } from "./shape";

export type Fields = Map<string, DeclaredField>;

const VOLATILE =
  /(^|_)(updated|modified|etag)(_at|_on|_date|_time|_by)?(_utc|_id)?$|_count(er)?$|^update_(by|time)$|^last_(seen|login|activity|used|accessed|active|edit|polled|heartbeat)|^(sequence_id|(lock|row|resource)_version)$/;
const TITLES = ["title", "subject"];
const NAMES = ["full_name", "display_name", "friendly_name", "name", "label", "summary"];
const HANDLES = ["username", "login", "email", "key", "slug"];
const LINKS = ["html_url", "web_url", "permalink", "permalink_url", "browser_url", "app_url"];
const MOST_CHOICES = 50;

export function describeField(name: string, shape: Shape): DeclaredField {
  const format = String(shape.get("format"));
  const { choices } = shape;
  const description = summarize(shape.description);
  return compact({
    type: shape.type === "unknown" ? undefined : shape.type,
    format: /^(date|date-time|email|uri|uuid)$/.test(format) ? format : undefined,
    enum: choices.length <= MOST_CHOICES ? choices : undefined,
    nullable: shape.isNullable || undefined,
    description,
    volatile: VOLATILE.test(snake(name)) || undefined,
    write_only: shape.get("writeOnly") === true || undefined,
    unordered: shape.get("uniqueItems") === true || undefined,
  });
}

/** The fields of records as the App sends them. */
export function readFields(records: readonly Shape[]): Fields {
  const fields: Fields = new Map();
  const add = (name: string, field: DeclaredField): void => {
    if (!fields.has(name) && name !== "" && name.length <= 200 && name !== "__proto__") fields.set(name, field);
  };
  for (const record of records) {
    const isJsonApi = isResourceObject(record);
    if (isJsonApi) add("id", { type: "string" });
    for (const [name, shape] of (isJsonApi ? record.at("attributes") : record).properties)
      add(name, describeField(name, shape));
    for (const [name, { type, schema }] of isJsonApi ? relationshipsOf(record) : []) {
      add(name, {
        ...(schema.type === "array" ? { type: "array", unordered: true } : { type: "string" }),
        relationship: type,
      });
    }
  }
  return fields;
}

/** Where a record holds what is written under `name`, if not under that name and in that form. */
export function findReadAt(record: Shape, name: string, written: Shape): string | undefined {
  const isMany = written.type === "array";
  const value = isMany ? written.items : written;
  const [, stem, ending] = /^(.+)_(s?id|key|slug|name|uuid)s?$/.exec(snake(name)) ?? [];
  const same = record.find(name);
  const holder =
    same ?? [...record.properties.keys()].find((each) => stem && (isMany ? singular(each) : snake(each)) === stem);
  if (!holder) return undefined;
  const path = isMany ? [holder, "*"] : [holder];
  const held = record.at(...path);
  if (held.type === "object" && value.isScalar && value.type !== "unknown" && !held.types.includes(value.type)) {
    const inner = (!same && ending && held.find(ending)) || namingField(held, value.type, written.description);
    return inner && pointer(...path, inner);
  }
  return holder !== name && (same || (held.isScalar && held.type === value.type)) ? pointer(holder) : undefined;
}

/** What it takes to read back each field of an input. */
export function writtenFields(record: Shape, input: Shape, schema: JsonObject): Fields {
  const fields: Fields = new Map();
  for (const name of Object.keys(schema.properties ?? {})) {
    const written = input.at(name);
    const read_at = findReadAt(record, name, written);
    const type = written.type === "unknown" ? undefined : written.type;
    if (read_at) fields.set(name, compact({ type, read_at, unordered: read_at.includes("*") || undefined }));
    else if (written.get("writeOnly") === true) fields.set(name, compact({ type, write_only: true }));
  }
  return fields;
}

/** Where a record itself holds the name of the one whose id is in a field. */
export function findNameAt(record: Shape, name: string, { read_at }: DeclaredField): string | undefined {
  const stem = snake(name).replace(/_(s?id|uuid)$/, "");
  const inner = segmentsOf(read_at ?? "").slice(0, -1);
  const holder = inner.length > 0 ? inner : [record.find(stem) ?? ""];
  const own = record.at(...holder).find(...NAMES.slice(0, 4), ...TITLES, ...HANDLES.slice(0, 2));
  const at = own ? [...holder, own] : [record.find(`${stem}_name`) ?? ""];
  return record.at(...at).type === "string" ? pointer(...at) : undefined;
}

export function displayField(fields: Fields, noun: string): string | undefined {
  const texts = [...fields].filter(([, { type, hidden, write_only }]) => type === "string" && !hidden && !write_only);
  // A person's title is their job.
  const isPerson = texts.some(([name]) => /^(first|last)_?name$/.test(snake(name)));
  const names = [...NAMES, `${noun}_display_name`, `${noun}_name`, ...HANDLES];
  const named = (...words: string[]): string | undefined =>
    words.map((word) => texts.find(([name]) => snake(name) === word)?.[0]).find(Boolean);
  const [first, last] = [
    named("first_name", "firstname", "given_name"),
    named("last_name", "lastname", "family_name", "surname"),
  ];
  if (first && last && !named(...NAMES.slice(0, 4)) && /^\w+$/.test(first + last)) return `{${first}} {${last}}`;
  const wanted = [...(isPerson ? [] : TITLES), ...names, ...TITLES, "body", "text", "message", "description"];
  return named(...wanted);
}

export function urlField(fields: Fields): string | undefined {
  return [...fields].find(([name, { hidden }]) => LINKS.includes(snake(name)) && !hidden)?.[0];
}
