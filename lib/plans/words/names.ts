import type { NamesByField } from "@/lib/plans/views/schemas";
import { own } from "@/lib/platform/json";

/** Where two sources name one record, the first counts. */
export function mergeNames(...sources: (NamesByField | undefined)[]): NamesByField {
  const fields = new Set(sources.flatMap((source) => Object.keys(source ?? {})));
  const entriesOf = (field: string): [string, string][] =>
    sources.toReversed().flatMap((source) => Object.entries(own(source ?? {}, field) ?? {}));
  return Object.fromEntries([...fields].map((field) => [field, Object.fromEntries(entriesOf(field))]));
}

/** The same for names that a reader would take for the same. */
function lookOf(name: string): string {
  return name.normalize("NFKC").toLowerCase().replace(/\s+/g, " ").trim();
}

/**
 * Gives a function that words a record's name, among all the records on a page. It adds the id where another record has
 * that name too, or where the name could pass for an id.
 */
function nameAmong(records: Iterable<[id: string, name: string]>): (id: string, name: string) => string {
  const idsByLook = new Map<string, Set<string>>();
  for (const [id, name] of records) {
    if (!isNew(id)) idsByLook.set(lookOf(name), (idsByLook.get(lookOf(name)) ?? new Set<string>()).add(id));
  }
  return (id, name) => {
    const isUnclear = (idsByLook.get(lookOf(name))?.size ?? 0) > 1 || /^#?\d+$/.test(lookOf(name));
    return isUnclear && !isNew(id) ? `${name} (#${id})` : name;
  };
}

/** A record that the Plan creates is told apart by the number of its Step. */
function isNew(id: string): boolean {
  return id.startsWith("$step");
}

/** The names of several Steps, in which no two records read the same. */
export function tellApart(steps: readonly NamesByField[]): NamesByField[] {
  const word = nameAmong(steps.flatMap((fields) => Object.values(fields).flatMap((names) => Object.entries(names))));
  const worded = (names: Record<string, string>): Record<string, string> =>
    Object.fromEntries(Object.entries(names).map(([id, name]) => [id, word(id, name)]));
  return steps.map((fields) =>
    Object.fromEntries(Object.entries(fields).map(([field, names]) => [field, worded(names)])),
  );
}
