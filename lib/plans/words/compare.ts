import { diffArrays, diffWordsWithSpace } from "diff";
import { type Json, stringifyForClient } from "@/lib/platform/json";

export type Piece<Value> = { side: "same" | "removed" | "added"; value: Value };

/** Past this, two values are shown whole. Comparing them would freeze the page, and help nobody. */
const EFFORT = { maxEditLength: 1000 };

function sideOf(part: { added: boolean; removed: boolean }): Piece<unknown>["side"] {
  return part.added ? "added" : part.removed ? "removed" : "same";
}

export function sameJson(a: unknown, b: unknown): boolean {
  return stringifyForClient(a) === stringifyForClient(b);
}

/** Changes that only a space keeps apart read better as one: "About 410" for "In all, 436". */
function inPhrases(pieces: readonly Piece<string>[]): Piece<string>[] {
  const phrases: Piece<string>[] = [];
  let [removed, added] = ["", ""];
  const close = (): void => {
    phrases.push({ side: "removed", value: removed }, { side: "added", value: added });
    [removed, added] = ["", ""];
  };
  for (const [at, { side, value }] of pieces.entries()) {
    if (side === "same" && !(value === " " && at > 0 && at < pieces.length - 1)) {
      close();
      phrases.push({ side, value });
      continue;
    }
    if (side !== "added") removed += value;
    if (side !== "removed") added += value;
  }
  close();
  return phrases.filter(({ value }) => value !== "");
}

export function compareWords(before: string, after: string): Piece<string>[] {
  const parts = diffWordsWithSpace(before, after, EFFORT);
  if (parts) return inPhrases(parts.map((part) => ({ side: sideOf(part), value: part.value })));
  return [
    { side: "removed", value: before },
    { side: "added", value: after },
  ];
}

export function compareLists(before: Json[], after: Json[]): Piece<Json>[] {
  const parts = diffArrays(before, after, { ...EFFORT, comparator: sameJson }) ?? [
    { added: false, removed: true, value: before },
    { added: true, removed: false, value: after },
  ];
  return parts.flatMap((part) => part.value.map((value) => ({ side: sideOf(part), value })));
}

/** Both sides as lists, where they can be read so. Apps give null for an empty list. */
export function asLists(before: Json | undefined, after: Json | undefined): [Json[], Json[]] | null {
  if (Array.isArray(after) && (before === null || Array.isArray(before))) return [before ?? [], after];
  return null;
}
