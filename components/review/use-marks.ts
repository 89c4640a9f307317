import { useMemo } from "react";
import { useKept } from "@/components/ui/use-kept";
import type { Draft, Mark } from "./draft";

/** A reviewer's marks on one Plan, and a way to change them. */
export function useMarks(key: string): [Draft, (change: (old: Draft) => Draft) => void] {
  const [entries, setEntries] = useKept<[number, Mark][]>(key);
  const change = (next: (old: Draft) => Draft): void =>
    setEntries((old) => {
      const marks = next(new Map(old));
      return marks.size > 0 ? [...marks] : null;
    });
  return [useMemo(() => new Map(entries), [entries]), change];
}
