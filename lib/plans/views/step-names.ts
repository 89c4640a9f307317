import type { Run } from "@/lib/bindings/run";
import { canLookUp } from "@/lib/calls/name-finder";
import { readsHidden } from "@/lib/contract/records/label";
import { idPointerOf } from "@/lib/contract/records/target";
import type { StepRef } from "@/lib/plans/item";
import { isSourceVisible, keptNamesOf, mayKnowNames } from "@/lib/plans/names/kept-names";
import { ancestorsIn, type Reference, referencesIn, valuesOf } from "@/lib/plans/names/references";
import { resourceOfStep } from "@/lib/plans/step";
import { findRefs, isStepRef } from "@/lib/plans/step-refs";
import type { Viewer } from "@/lib/plans/visibility";
import type { StepRow } from "@/lib/platform/database/rows";
import type { NamesByField, StepNames, StepView } from "./schemas";
import { labelOf } from "./view";

type Named = [field: string, id: string, name: string];

export function byField(named: readonly Named[]): NamesByField {
  const fields = new Map<string, Map<string, string>>();
  for (const [field, id, name] of named) fields.set(field, (fields.get(field) ?? new Map()).set(id, name));
  return Object.fromEntries([...fields].map(([field, names]) => [field, Object.fromEntries(names)]));
}

/** The link to a Step's record. */
export function recordUrlOf(run: Run, step: StepRow, view: StepView): string | null {
  const { binding, resource } = resourceOfStep(run, step);
  const url = view.values_hidden || readsHidden(resource, resource.urlField) ? null : step.recordUrl;
  return url?.startsWith("/") ? binding.connection.settings.base_url.replace(/\/+$/, "") + url : url;
}

/** What an earlier Step calls the record that it creates, where `ref` is that record's id and not some other value. */
function newRecordName(
  viewer: Viewer,
  run: Run,
  source: StepRow | undefined,
  ref: StepRef,
  expected: string | null,
): string | null {
  if (source?.kind !== "create") return null;
  const { name, resource } = resourceOfStep(run, source);
  return (expected ?? name) === name && ref.path === idPointerOf(resource) ? labelOf(viewer, run, source) : null;
}

/** The names for all that `view` shows, from the database alone. `stepAt` gives the Steps whose results it uses. */
export function stepNamesOf(
  viewer: Viewer,
  run: Run,
  step: StepRow,
  view: StepView,
  stepAt: (index: number) => StepRow | undefined,
): StepNames {
  if (view.values_hidden || view.values_erased) return { fields: {}, parents: {}, incomplete: false };
  const bound = resourceOfStep(run, step);
  const { binding, resource } = bound;
  const kept = keptNamesOf(step).filter((name) => isSourceVisible(binding.app, name));
  const names = new Map(kept.map(({ resource, id, name }) => [`${resource} ${id}`, name]));
  const nameOf = ({ resource, id }: Reference): string | undefined => names.get(`${resource.key} ${id}`);
  const named = (references: Reference[]): Named[] =>
    references.flatMap((reference): Named[] => {
      const name = nameOf(reference);
      return name === undefined ? [] : [[reference.holder, reference.id, name]];
    });
  const mayKnow = (reference: Reference): boolean => mayKnowNames(viewer.member, reference.resource);

  const values = valuesOf(view);
  const references = referencesIn(bound, values).filter(mayKnow);
  const created = values.flatMap(([field, value]) => {
    const key = resource.fields.get(field)?.references;
    return findRefs(value ?? null).flatMap(({ ref }): Named[] => {
      const name = newRecordName(viewer, run, stepAt(ref.$step), ref, key ? `${binding.name}.${key}` : null);
      return name === null ? [] : [[field, `$step${ref.$step}${ref.path}`, name]];
    });
  });
  const parents = named(ancestorsIn(resource, view.parent).filter(mayKnow)).map(([param, , name]) => [param, name]);
  const newParents = Object.entries(view.parent).flatMap(([param, value]) => {
    const name = isStepRef(value) ? newRecordName(viewer, run, stepAt(value.$step), value, null) : null;
    return name === null ? [] : [[param, name]];
  });
  return {
    fields: byField([...named(references), ...created]),
    parents: Object.fromEntries([...parents, ...newParents]),
    incomplete: references.some((reference) => nameOf(reference) === undefined && canLookUp(reference.resource)),
  };
}
