import { Problem } from "@/lib/platform/errors";
import { hashOf } from "@/lib/platform/hash";
import type { Applied } from "./applying";

/** A hash of what a document replaces, of all that changes with it, and of the warnings of that. */
export function consequencesOf({ changes, warnings, versions = {} }: Applied): string {
  return hashOf([
    versions,
    changes.map(({ action, kind, name }) => `${action} ${kind} ${name}`).sort(),
    // How many Plans are past their retention grows with the clock alone.
    warnings.map(({ path, message }) => (path.startsWith("/retention") ? path : `${path} ${message}`)).sort(),
  ]);
}

/** Refuses what would do more or less than its dry run showed. Doing nothing undoes nothing, so a repeat passes. */
export function requireConsequences(applied: Applied, seen: string): void {
  if (applied.changes.length === 0 || consequencesOf(applied) === seen) return;
  const cure = "Nothing was changed. Make the dry run again.";
  throw new Problem("conflict", `This would no longer do what its dry run showed. ${cure}`);
}
