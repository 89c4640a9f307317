import type { Shape } from "@/lib/importer/openapi/document/shape";
import type { Input } from "@/lib/importer/openapi/infer/body";
import { findRecord } from "@/lib/importer/openapi/infer/envelope";
import { type Fields, readFields, writtenFields } from "@/lib/importer/openapi/infer/fields";
import { detailOf, type Found, recordOf } from "@/lib/importer/openapi/infer/found";
import { paramsOf } from "@/lib/importer/openapi/infer/names";
import { findReference } from "@/lib/importer/openapi/infer/references";
import { secretsIn, USUAL_SECRETS, valueFields } from "@/lib/importer/openapi/infer/secrets";
import type { Guess } from "@/lib/importer/report";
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

/** `others` are the answers and bodies of its actions, which lose its hidden fields too. */
export function declareFields(
  importing: Importing,
  resource: Found,
  inputs: readonly Input[],
  others: readonly Shape[],
  guess: Guess,
): Fields {
  const records = [detailOf(resource)?.shape, resource.listed?.shape].filter((shape) => shape !== undefined);
  const fields = readFields(records);
  if (fields.size === 0) guess("Its records are not described, so they are shown whole.");
  for (const { shape, schema } of inputs) {
    for (const [name, field] of writtenFields(recordOf(resource), shape, schema)) {
      if (field.read_at && !fields.get(name)?.read_at) guess(`"${name}" is read back at ${field.read_at}.`);
      fields.set(name, { ...fields.get(name), ...field });
    }
  }
  for (const [name, field] of fields) {
    const other = findReference(resource, name, field, importing.byNoun);
    const references = other && importing.keys.get(other);
    if (!references) continue;
    fields.set(name, { ...field, references });
    guess(`"${name}" holds the id of ${references}.`);
  }
  // Many Apps show a secret only once, in the answer to a create.
  const answers = [resource.routes.create, resource.routes.update].flatMap((each) => each?.answer ?? []);
  hideSecrets(resource, fields, [...records, ...answers, ...inputs.map(({ shape }) => shape), ...others], guess);
  return fields;
}
