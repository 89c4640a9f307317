import { asCrn, isBareName, namePatternIn } from "@/lib/bindings/crn";
import type { Manifest } from "@/lib/bindings/manifest";
import { quote } from "@/lib/platform/choices";
import { type Applying, noteFault, noteWarning } from "./applying";

/** Stored patterns as an export gives them: by name, which means the same in every tenant. */
export function portablePatterns(stored: readonly string[], slug: string): string[] {
  return stored.map((pattern) => namePatternIn(pattern, slug) ?? pattern);
}

export function respellBindings(manifest: Manifest, spell: (crn: string) => string): Manifest {
  const bindings = Object.entries(manifest.bindings).map(([name, binding]) => [
    name,
    binding.crn ? { ...binding, crn: spell(binding.crn) } : binding,
  ]);
  return { ...manifest, bindings: Object.fromEntries(bindings) };
}

export function notThisTenants(crn: string): string {
  return `${quote(crn)} is not a CRN of this tenant. Give the Connection's name alone, which works in every tenant.`;
}

/** The patterns of CRNs to store for an entry that had `stored`. One that means what it did keeps its spelling. */
export function patternsToStore(
  applying: Applying,
  path: string,
  given: readonly string[],
  stored: readonly string[],
): string[] {
  const { slug } = applying;
  const meanings = stored.map((pattern) => namePatternIn(pattern, slug));
  return given.map((pattern, at) => {
    const inPlace = stored[at];
    if (inPlace && meanings[at] === pattern) return inPlace;
    const isStored = stored.includes(pattern);
    const fits = namePatternIn(pattern, slug) !== null;
    if (isStored && fits) return pattern;
    if (!isBareName(pattern)) {
      // One that is stored already must not stand in the way of another change.
      if (!fits) (isStored ? noteWarning : noteFault)(applying, `${path}/${at}`, notThisTenants(pattern));
      return pattern;
    }
    if (isStored) {
      const message = `${quote(pattern)} was stored as a bare name, and matched nothing. Once applied, it takes effect.`;
      noteWarning(applying, `${path}/${at}`, message);
    }
    return stored[meanings.indexOf(pattern)] ?? asCrn(pattern, slug);
  });
}
