import type { Resource } from "@/lib/contract/catalog";
import { textOf } from "@/lib/contract/values";
import { invalidInput, pointer } from "@/lib/platform/errors";
import { type Json, type JsonObject, stringifyJson } from "@/lib/platform/json";
import { readField } from "./fields";
import { filterValue } from "./list-arguments";

function textsOf(value: Json | undefined): (string | undefined)[] {
  return (Array.isArray(value) ? value : [value]).map((item) => textOf(item)?.toLowerCase());
}

/** An App may answer a filter's unknown value with every record, which an agent would take for the ones it asked for. */
export function requireFiltered(resource: Resource, given: JsonObject, records: readonly JsonObject[]): void {
  for (const [name, value] of Object.entries(given)) {
    const filter = resource.list.filters.get(name);
    if (!filter?.verify || value === null) continue;
    const { field, all } = filter.verify;
    const wanted = textsOf(filterValue(filter, value));
    const fits = (record: JsonObject): boolean => {
      const held = textsOf(readField(resource, record, field));
      return wanted[all ? "every" : "some"]((text) => held.includes(text));
    };
    if (records.every(fits)) continue;
    const fault = `The App ignored this filter, as it does when it does not know a value of ${stringifyJson(value)}.`;
    throw invalidInput([{ path: pointer("filter", name), message: `${fault} Look the exact value up first.` }]);
  }
}
