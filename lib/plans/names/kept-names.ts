import { z } from "zod";
import type { Member } from "@/lib/access/member";
import { holdsAll } from "@/lib/access/permissions";
import { readPermissionsOf } from "@/lib/calls/authorize";
import type { App, Resource } from "@/lib/contract/catalog";
import { isPlaceHidden } from "@/lib/contract/hidden";
import { readsHidden } from "@/lib/contract/records/label";
import { segmentsOf } from "@/lib/contract/values";
import { column, encode } from "@/lib/plans/stored-step";
import type { StepRow } from "@/lib/platform/database/rows";

const keptNameSchema = z.object({
  resource: z.string(),
  id: z.string(),
  name: z.string(),
  /** The field whose `name_at` gave it. Without this, it is the record's own label. */
  from: z.object({ resource: z.string(), field: z.string() }).optional(),
});
/** The name of a record that a Step points to. No hash covers it, since an approval is for the id. */
export type KeptName = z.output<typeof keptNameSchema>;

const namesColumn = column("names", z.array(keptNameSchema));

export function keptNamesOf(step: Pick<StepRow, "names">): KeptName[] {
  return namesColumn(step) ?? [];
}

export function encodeNames(names: KeptName[]): string | null {
  return names.length > 0 ? encode(names) : null;
}

/** Whether a member may be told what the records of a Resource are called. */
export function mayKnowNames(reader: Member, resource: Resource): boolean {
  return holdsAll(reader, readPermissionsOf(resource)) && !readsHidden(resource, resource.displayField);
}

/** The place that a name was read from may have been hidden since. */
export function isSourceVisible(app: App, { from }: KeptName): boolean {
  if (!from) return true;
  const source = app.resources.get(from.resource);
  const at = source?.fields.get(from.field)?.declared.name_at;
  return source !== undefined && at !== undefined && !isPlaceHidden(source.dropped, segmentsOf(at));
}
