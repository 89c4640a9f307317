import { type Dispatch, type SetStateAction, useEffect, useState } from "react";

/** State that outlasts a reload, or a look at another page, for as long as the tab is open. It must be JSON. */
export function useKept<Value>(key: string): [Value | null, Dispatch<SetStateAction<Value | null>>] {
  const [value, setValue] = useState<Value | null>(() => JSON.parse(sessionStorage.getItem(key) ?? "null"));
  useEffect(() => {
    if (value === null) sessionStorage.removeItem(key);
    else sessionStorage.setItem(key, JSON.stringify(value));
  }, [key, value]);
  return [value, setValue];
}
