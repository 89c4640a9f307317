import { propertiesOf } from "@/lib/contract/schema/json-schema";
import { segmentsOf } from "@/lib/contract/values";
import type { Input } from "@/lib/importer/openapi/infer/body";
import { detailOf, type Found, recordOf } from "@/lib/importer/openapi/infer/found";
import { paramsOf } from "@/lib/importer/openapi/infer/names";
import { findReference } from "@/lib/importer/openapi/infer/references";
import type { Guess } from "@/lib/importer/report";
import { findRecord } from "@/lib/importer/shapes/envelope";
import { habitsOf, leadersOf } from "@/lib/importer/shapes/field-habits";
import { type Fields, findNameAt, readFields, writtenFields } from "@/lib/importer/shapes/fields";
import { secretsIn, USUAL_SECRETS, valueFields } from "@/lib/importer/shapes/secrets";
import type { Shape } from "@/lib/importer/shapes/shape";
import { compact } from "@/lib/importer/words";
import type { Importing } from "./importing";

function hideSecrets(resource: Found, fields: Fields, shapes: readonly Shape[], guess: Guess): void {
  const record = recordOf(resource);
  const unseen = record.properties.size === 0 ? USUAL_SECRETS : [];
  const values = [record, resource.routes.create?.answer].flatMap((each) =>
    each ? valueFields(resource.noun, findRecord(each, resource.noun).shape) : [],
  );
  const names = new Set([...secretsIn(shapes), ...values, ...unseen]);
  for (const { field = "" } of paramsOf(resource).id) {
    if (names.delete(field)) guess(`"${field}" looks like a secret, but makes the id, so it is shown.`);
  }
  for (const name of names) fields.set(name, { hidden: true });
  if (names.size > 0) guess(`Hidden, because they look like secrets: ${[...names].join(", ")}.`);
}

function addHabits(record: Shape, fields: Fields, { shape, schema }: Input, guess: Guess): void {
  if (record.properties.size === 0) return;
  const writable = propertiesOf(schema);
  for (const name of writable) {
    const { read_at, write_only } = fields.get(name) ?? {};
    const held = fields.has(name) && !write_only ? record.at(...(read_at ? segmentsOf(read_at) : [name])) : null;
    for (const [keys, message] of habitsOf(name, shape.at(name), held)) {
      fields.set(name, { ...fields.get(name), ...keys });
      guess(`"${name}" ${message}.`);
    }
  }
  for (const [name, field] of fields) {
    const follows = writable.includes(name) ? [] : leadersOf(name, shape).filter((each) => writable.includes(each));
    if (follows.length === 0 || field.volatile) continue;
    fields.set(name, { ...field, follows });
    guess(`"${name}" is taken to change with ${follows.join(" and ")}.`);
  }
  const volatile = [...fields].filter(([, field]) => field.volatile).map(([name]) => name);
  if (volatile.length > 0) guess(`Taken to change by themselves: ${volatile.join(", ")}.`);
}

/** `others` are the answers and bodies of its actions, which lose its hidden fields too. */
export function declareFields(
  importing: Importing,
  resource: Found,
  { create, update }: Record<"create" | "update", Input | null>,
  others: readonly Shape[],
  guess: Guess,
): Fields {
  const inputs = [create, update].filter((input) => input !== null);
  const records = [detailOf(resource)?.shape, resource.listed?.shape].filter((shape) => shape !== undefined);
  const fields = readFields(records);
  if (fields.size === 0) guess("Its records are not described, so they are shown whole.");
  for (const { shape, schema } of inputs) {
    for (const [name, field] of writtenFields(recordOf(resource), shape, schema)) {
      if (field.read_at && !fields.get(name)?.read_at) guess(`"${name}" is read back at ${field.read_at}.`);
      fields.set(name, { ...fields.get(name), ...field });
    }
  }
  if (update) addHabits(recordOf(resource), fields, update, guess);
  for (const [name, field] of fields) {
    const other = findReference(resource, name, field, importing.byNoun);
    const references = other && importing.keys.get(other);
    if (!references) continue;
    const name_at = findNameAt(recordOf(resource), name, field);
    fields.set(name, compact({ ...field, references, name_at }));
    guess(`"${name}" holds the id of ${references}${name_at ? `, whose name is at ${name_at}` : ""}.`);
  }
  // Many Apps show a secret only once, in the answer to a create.
  const answers = [resource.routes.create, resource.routes.update].flatMap((each) => each?.answer ?? []);
  hideSecrets(resource, fields, [...records, ...answers, ...inputs.map(({ shape }) => shape), ...others], guess);
  return fields;
}
