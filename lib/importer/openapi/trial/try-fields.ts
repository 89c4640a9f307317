import { isHidden } from "@/lib/contract/hidden";
import { fieldFor } from "@/lib/contract/records/target";
import { propertiesOf } from "@/lib/contract/schema/json-schema";
import { valueAt } from "@/lib/contract/values";
import type { Edit } from "@/lib/importer/correction";
import { Shape } from "@/lib/importer/openapi/document/shape";
import { displayField, findReadAt, readFields } from "@/lib/importer/openapi/infer/fields";
import { secretsIn } from "@/lib/importer/openapi/infer/secrets";
import type { JsonObject } from "@/lib/platform/json";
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

/** Compares the declared fields with those of real records. */
export function tryFields(trying: Trying, records: JsonObject[]): void {
  const shape = Shape.ofValue(records).items;
  const ids = trying.resource.idFields.map((param) => fieldFor(param, records[0] ?? {}));
  const secrets = secretsIn([shape]).filter((name) => !isHidden(trying.resource.hidden, name) && !ids.includes(name));
  if (secrets.length > 0) {
    const edits = secrets.map((name) => ({ path: field(name), value: { hidden: true } }));
    trying.correct(`Hide what looks like a secret in real records: ${secrets.join(", ")}.`, ...edits);
  }

  const { fields, hidden, displayField: shown, key } = trying.resource;
  const more = new Map([...readFields([shape])].filter(([name]) => !fields.has(name) && !isHidden(hidden, name)));
  if (more.size > 0) {
    const edits: Edit[] = [...more].map(([name, value]) => ({ path: field(name), value: value as JsonObject }));
    const label = shown === null && displayField(more, key);
    if (label) edits.push({ path: ["descriptor", "display_field"], value: label });
    trying.correct(`Real records have more fields: ${[...more.keys()].join(", ")}.`, ...edits);
  }
  checkReadBack(trying, shape, records);
}
