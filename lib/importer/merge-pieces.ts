import { canonicalText, unique } from "@/lib/contract/values";
import { pointer } from "@/lib/platform/errors";
import { isObject, type Json } from "@/lib/platform/json";
import { digest, isListed, isOpened, membersOf } from "./pieces";

type Merging = {
  /** What was imported, as the report calls it. */
  source: "document" | "server";
  /** The digest of what the earlier import made at a place. */
  madeAt(path: string): string | undefined;
  say(path: string, message: string): void;
};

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

/** A piece follows its source unless a person changed, added or removed it. */
export function mergePiece(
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
      yours === undefined
        ? "Added."
        : fresh === undefined
          ? `Removed: the ${merging.source} no longer has it.`
          : "Updated.",
    );
    return fresh;
  }
  if (isEdited && hasMoved && made !== undefined && yours !== undefined) {
    merging.say(
      path,
      `Your edit is kept, although the ${merging.source} ${fresh === undefined ? "no longer has" : "changed"} this.`,
    );
  }
  return yours;
}
