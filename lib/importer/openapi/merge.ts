import type { Contract, DeclaredResource } from "@/lib/contract/schema/contract";
import { mergePiece } from "@/lib/importer/merge-pieces";
import { digest, HEAD, headOf, marksOf, readMarks } from "@/lib/importer/pieces";
import type { Note } from "@/lib/importer/report";
import { keepResources } from "@/lib/importer/select";
import { type Json, type JsonObject, own } from "@/lib/platform/json";
import { anchorOf } from "./infer/anchor";

/** The marks by which a later import tells what this one made. */
export function withMarks(contract: Contract, made: Contract = contract): Contract {
  const resources = (made.resources ?? []).map((each) => [anchorOf(each), marksOf(each as JsonObject)]);
  return { ...contract, imported: { [HEAD]: marksOf(headOf(made)), ...Object.fromEntries(resources) } };
}

/** `whole` also has the Resources that were offered before and not chosen. */
export type Merged = { contract: Contract; whole: Contract };

/** Brings `yours` up to date with `fresh`, a new import whose Resources have the same keys. */
export function mergeContracts(yours: Contract, fresh: Contract, notes: Note[]): Merged {
  const say = (about: string, message: string): void => void notes.push({ kind: "merge", about, message });
  const marksFor = (...resources: (DeclaredResource | undefined)[]): string | undefined =>
    resources
      .map((each) => own(yours.imported ?? {}, (each && anchorOf(each)) ?? ""))
      .find((marks) => marks !== undefined);
  const merge = (name: string, marks: string | undefined, mine: object, theirs: object): Json | undefined =>
    mergePiece(
      { source: "document", madeAt: readMarks(marks), say: (path, message) => say(name + path, message) },
      "",
      mine as Json,
      theirs as Json,
    );

  const others = new Map(fresh.resources?.map((each) => [each.key, each]));
  const resources = (yours.resources ?? []).flatMap((mine): DeclaredResource[] => {
    const theirs = others.get(mine.key);
    const marks = marksFor(theirs, mine);
    others.delete(mine.key);
    if (theirs) return [merge(mine.key, marks, mine, theirs) as DeclaredResource];
    if (marks === undefined) return [mine];
    const isParent = yours.resources?.some((each) => each.parent === mine.key && marksFor(each) === undefined);
    const isKept = isParent || readMarks(marks)("") !== digest(mine as JsonObject);
    say(
      mine.key,
      isKept
        ? "Kept for your edits, although the document no longer has it."
        : "Removed: the document no longer has it.",
    );
    return isKept ? [mine] : [];
  });
  const unchosen = [...others.values()].filter((each) => marksFor(each) !== undefined).map(({ key }) => key);
  const head = merge(yours.key, yours.imported?.[HEAD], headOf(yours), headOf(fresh)) as Contract;
  const whole = keepResources(withMarks({ ...head, resources: [...resources, ...others.values()] }, fresh), () => true);
  const contract = keepResources(whole, (key) => !unchosen.includes(key));
  for (const { key } of contract.resources ?? []) if (others.has(key)) say(key, "Added.");
  return { contract, whole };
}
