import { type Dispatch, type SetStateAction, useEffect, useState } from "react";
import type { Draft } from "./draft";

/** A reviewer's marks on one Plan. They outlast a reload, or a look at another page, for as long as the tab is open. */
export function useMarks(key: string): [Draft, Dispatch<SetStateAction<Draft>>] {
  const [marks, setMarks] = useState<Draft>(() => new Map(JSON.parse(sessionStorage.getItem(key) ?? "[]")));
  useEffect(() => {
    if (marks.size > 0) sessionStorage.setItem(key, JSON.stringify([...marks]));
    else sessionStorage.removeItem(key);
  }, [key, marks]);
  return [marks, setMarks];
}
