import { connectionNameIn, crnOf } from "@/lib/bindings/crn";

/** A CRN, or a pattern of them, as people write it: without the part that all of the tenant's share. */
export function shortCrn(crn: string, slug: string): string {
  return connectionNameIn(crn, slug) ?? crn;
}

/** The inverse, for what was typed. A pattern in `stored` that reads the same stays exactly as it is. */
export function fullCrn(typed: string, slug: string, stored: readonly string[] = []): string {
  const kept = stored.find((crn) => shortCrn(crn, slug) === typed);
  return kept ?? (typed.includes(":") ? typed : crnOf(slug, typed));
}
