import type { Field } from "@/lib/contract/catalog";
import { isHidden } from "@/lib/contract/hidden";
import { fieldFor } from "@/lib/contract/records/target";
import { propertiesOf } from "@/lib/contract/schema/json-schema";
import { valueAt } from "@/lib/contract/values";
import type { Edit } from "@/lib/importer/correction";
import { displayField, findNameAt, findReadAt, readFields } from "@/lib/importer/shapes/fields";
import { secretsIn } from "@/lib/importer/shapes/secrets";
import { Shape } from "@/lib/importer/shapes/shape";
import { pointer } from "@/lib/platform/errors";
import type { Json, JsonObject } from "@/lib/platform/json";
import type { Trying } from "./trying";

const field = (name: string, ...rest: string[]): string[] => ["descriptor", "fields", name, ...rest];

function checkReadBack(trying: Trying, shape: Shape, records: readonly JsonObject[]): void {
  const { create, update } = trying.resource.operations;
  for (const schema of [create, update].map((each) => (each.supported ? each.inputSchema : null))) {
    for (const name of propertiesOf(schema)) {
      const known = trying.resource.fields.get(name)?.declared;
      const isReadable =
        known?.write_only ||
        (known?.read_at && records.some((record) => valueAt(record, known.read_at ?? "") !== undefined));
      const value = isReadable ? undefined : findReadAt(shape, name, Shape.of(schema ?? {}, schema).at(name));
      if (value) trying.correct(`"${name}" is read back at ${value}.`, { path: field(name, "read_at"), value });
    }
  }
}

function writableFields({ resource: { operations, fields } }: Trying): Field[] {
  const names = propertiesOf(operations.update.supported ? operations.update.inputSchema : null);
  return names.flatMap((name) => fields.get(name) ?? []).filter(({ declared }) => !declared.write_only);
}

const valueIn = (record: JsonObject, { name, declared }: Field): Json | undefined =>
  valueAt(record, declared.read_at ?? pointer(name));

/** Only records of one list are compared, because a detail often has more fields than a list. */
function checkAbsence(trying: Trying, listed: readonly JsonObject[]): void {
  const absent = writableFields(trying).filter((each) => {
    const values = listed.map((record) => valueIn(record, each));
    return (
      !each.declared.absent_when_unset &&
      values.includes(undefined) &&
      !values.includes(null) &&
      values.some((value) => value !== undefined)
    );
  });
  const edits = absent.map(({ name }) => ({ path: field(name, "absent_when_unset"), value: true }));
  if (edits.length > 0)
    trying.correct(
      `A record leaves these out when they have no value: ${absent.map(({ name }) => name).join(", ")}.`,
      ...edits,
    );
}

/** An App that gives every amount as "150.00" will do the same to the "150" that it is sent. */
function checkSpelling(trying: Trying, records: readonly JsonObject[]): void {
  for (const each of writableFields(trying).filter(({ declared }) => declared.compare === undefined)) {
    const values = records.map((record) => valueIn(record, each) ?? null).filter((value) => value !== null);
    const places = values.map((value) =>
      typeof value === "string" ? /^-?\d+\.(\d{2,})$/.exec(value)?.[1] : undefined,
    );
    const isPadded =
      places.some((digits) => digits?.endsWith("00")) && places.every((digits) => digits?.length === places[0]?.length);
    if (isPadded)
      trying.correct(`"${each.name}" is compared as a number.`, { path: field(each.name, "compare"), value: "number" });
  }
}

function checkNames(trying: Trying, shape: Shape): void {
  for (const [name, declared] of Object.entries(trying.given.descriptor?.fields ?? {})) {
    const read_at = trying.resource.fields.get(name)?.declared.read_at;
    const value = declared.references && !declared.name_at ? findNameAt(shape, name, { read_at }) : undefined;
    if (value) trying.correct(`The name for "${name}" is at ${value}.`, { path: field(name, "name_at"), value });
  }
}

/** Compares the declared fields with those of real records. */
export function tryFields(trying: Trying, whole: readonly JsonObject[], listed: readonly JsonObject[]): void {
  const records = [...whole, ...listed];
  const shape = Shape.ofValue(records).items;
  const ids = trying.resource.idFields.map((param) => fieldFor(param, records[0] ?? {}));
  const secrets = secretsIn([shape]).filter((name) => !isHidden(trying.resource.hidden, name) && !ids.includes(name));
  for (const name of secrets)
    trying.correct(`Hide what looks like a secret in real records: ${name}.`, {
      path: field(name),
      value: { hidden: true },
    });

  const { fields, hidden, displayField: shown, key } = trying.resource;
  const more = new Map([...readFields([shape])].filter(([name]) => !fields.has(name) && !isHidden(hidden, name)));
  if (more.size > 0) {
    const edits: Edit[] = [...more].map(([name, value]) => ({ path: field(name), value: value as JsonObject }));
    const label = shown === null && displayField(more, key);
    if (label) edits.push({ path: ["descriptor", "display_field"], value: label });
    trying.correct(`Real records have more fields: ${[...more.keys()].join(", ")}.`, ...edits);
  }
  checkReadBack(trying, shape, records);
  checkAbsence(trying, listed);
  checkSpelling(trying, records);
  checkNames(trying, shape);
}
