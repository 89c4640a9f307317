import type { Contract, DeclaredResource } from "@/lib/contract/schema/contract";
import { canonicalText, unique } from "@/lib/contract/values";
import { anchorOf } from "@/lib/importer/openapi/infer/anchor";
import { pointer } from "@/lib/platform/errors";
import { isObject, type Json, type JsonObject, own } from "@/lib/platform/json";
import { digest, HEAD, headOf, isListed, isOpened, marksOf, membersOf, readMarks } from "./pieces";
import type { Note } from "./report";
import { keepResources } from "./select";

type Merging = { madeAt(path: string): string | undefined; say(path: string, message: string): void };

/** Roles, Policies and agents name these, and a field that was hidden must not come into view unasked. */
function isPinned(path: string, yours: Json): boolean {
  return /^\/(key|permissions\/\w+)$/.test(path) || (isObject(yours) && yours.hidden === true);
}

function mergeMembers(
  merging: Merging,
  path: string,
  yours: Json | undefined,
  fresh: Json | undefined,
): Json | undefined {
  const [mine, theirs] = [membersOf(yours, path), membersOf(fresh, path)];
  const merged = unique([...mine.keys(), ...theirs.keys()]).flatMap((name): [string, Json][] => {
    const value = mergePiece(merging, path + pointer(name), mine.get(name), theirs.get(name));
    const named = mine.get(name);
    const isAction = isListed(path) && isObject(value) && isObject(named);
    return value === undefined
      ? []
      : [[name, isAction ? { ...value, key: named.key ?? null, permission: named.permission ?? null } : value]];
  });
  if (merged.length === 0) return undefined;
  return isListed(path) ? merged.map(([, value]) => value) : Object.fromEntries(merged);
}

/** A piece follows the document unless a person changed, added or removed it. */
function mergePiece(
  merging: Merging,
  path: string,
  yours: Json | undefined,
  fresh: Json | undefined,
): Json | undefined {
  const made = merging.madeAt(path);
  const isCollection = /\/(fields|actions|tools|filters|sorts|permissions|http|list|query|mutation)$/.test(path);
  if (isOpened(path) && yours !== undefined && (fresh !== undefined || isCollection))
    return mergeMembers(merging, path, yours, fresh);
  if (yours !== undefined && fresh !== undefined && canonicalText(yours) === canonicalText(fresh)) return yours;
  const [isEdited, hasMoved] = [yours, fresh].map(
    (value) => (value === undefined ? undefined : digest(value)) !== made,
  );
  if (!isEdited && (yours === undefined || !isPinned(path, yours) || (fresh === undefined && !isObject(yours)))) {
    merging.say(
      path,
      yours === undefined ? "Added." : fresh === undefined ? "Removed: the document no longer has it." : "Updated.",
    );
    return fresh;
  }
  if (isEdited && hasMoved && made !== undefined && yours !== undefined) {
    merging.say(
      path,
      `Your edit is kept, although the document ${fresh === undefined ? "no longer has" : "changed"} this.`,
    );
  }
  return yours;
}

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
      { madeAt: readMarks(marks), say: (path, message) => say(name + path, message) },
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
