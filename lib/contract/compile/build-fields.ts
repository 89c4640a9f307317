import type { Field, Filter, Hidden, ListOptions } from "@/lib/contract/catalog";
import { isHidden, type Place } from "@/lib/contract/hidden";
import type { Contract, DeclaredField, DeclaredQuery, DeclaredResource } from "@/lib/contract/schema/contract";
import { paramNames } from "@/lib/contract/template";
import { filterKeys, segmentsOf } from "@/lib/contract/values";
import { own } from "@/lib/platform/json";
import type { Restrictions } from "./restrictions";

export const DEFAULT_LOCALE = "en";

/** Every field, hidden or not. The last source that names a field describes it, and keeps what it does not restate. */
export function declaredFields(resource: DeclaredResource): Map<string, [Field["source"], DeclaredField]> {
  const fields = new Map<string, [Field["source"], DeclaredField]>();
  const describe = (source: Field["source"], name: string, field: DeclaredField): void => {
    fields.set(name, [source, { ...fields.get(name)?.[1], ...field }]);
  };
  for (const { name, ...column } of resource.model?.columns ?? []) describe("schema", name, column);
  for (const { name, ...column } of resource.transfer?.columns ?? []) describe("transfer", name, column);
  for (const [name, field] of Object.entries(resource.descriptor?.fields ?? {})) describe("descriptor", name, field);
  // The App raises a version with every write, and the gateway sends whichever is there.
  const { update, delete: remove } = resource.operations ?? {};
  for (const call of [update, remove, ...(resource.descriptor?.actions ?? [])]) {
    const [source] = fields.get(call?.version_field ?? "") ?? [];
    if (source && call?.version_field) describe(source, call.version_field, { volatile: true });
  }
  return fields;
}

export function buildFields(
  contract: Contract,
  resource: DeclaredResource,
  hidden: Hidden,
  takesPart: (key: string) => boolean,
): Map<string, Field> {
  const texts = own(contract.translations ?? {}, DEFAULT_LOCALE) ?? {};
  const fields = new Map<string, Field>();
  for (const [name, [source, declared]] of declaredFields(resource)) {
    if (isHidden(hidden, name)) continue;
    fields.set(name, {
      name,
      type: declared.type ?? "unknown",
      source,
      label: declared.label ?? own(texts, declared.label_key ?? "") ?? null,
      references: declared.references && takesPart(declared.references) ? declared.references : null,
      declared,
    });
  }
  return fields;
}

/** Where a record may embed a record that it references, and with it that Resource's hidden fields. */
export function embeddedHiddenPlaces(resource: DeclaredResource, restrictions: Restrictions): Place[] {
  return Object.entries(resource.descriptor?.fields ?? {}).flatMap(([name, { references, read_at }]) => {
    const holder = read_at ? segmentsOf(read_at).slice(0, -1) : [];
    const holders = [[name], [name, "*"], ...(holder.length > 0 ? [holder] : [])];
    const places = restrictions.hidden.get(references ?? "") ?? [];
    return holders.flatMap((start) => places.map((place) => [...start, ...place]));
  });
}

/** Filters and sorts on a hidden field are left out: they would give its values away one guess at a time. */
export function buildListOptions({ list, operations }: DeclaredResource, hidden: Hidden): ListOptions {
  const filters = new Map<string, Filter>();
  for (const [name, { param = name, description, schema, join, verify = null }] of Object.entries(
    list?.filters ?? {},
  )) {
    const places = param.startsWith("/") ? segmentsOf(param) : [param];
    if ([name, ...places, verify?.field ?? name].some((each) => isHidden(hidden, each))) continue;
    const fallback = join ? { type: "array" } : { type: "string" };
    filters.set(name, {
      param,
      description: description ?? null,
      schema: schema ?? fallback,
      join: join ?? null,
      verify,
    });
  }
  const sorts = new Map<string, DeclaredQuery>();
  for (const [name, { asc, desc }] of Object.entries(list?.sorts ?? {})) {
    if (isHidden(hidden, name)) continue;
    if (asc) sorts.set(name, asc);
    if (desc) sorts.set(`-${name}`, desc);
  }
  const fixed = { ...operations?.list?.query, ...list?.query };
  const scope = filterKeys(fixed, (name) => paramNames(String(fixed[name])).length > 0);
  const query = filterKeys(fixed, (name) => !Object.hasOwn(scope, name));
  return { query, scope, filters, sorts, searchParam: list?.search?.param ?? null };
}
