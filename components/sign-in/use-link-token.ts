import { useSyncExternalStore } from "react";

function subscribe(onChange: () => void): () => void {
  addEventListener("hashchange", onChange);
  return () => removeEventListener("hashchange", onChange);
}

function readToken(): string {
  const token = location.hash.slice(1);
  try {
    return decodeURIComponent(token);
  } catch {
    return token;
  }
}

/** The token after a link's "#", where no server or proxy logs it. Null until the page runs in the browser. */
export function useLinkToken(): string | null {
  return useSyncExternalStore(subscribe, readToken, () => null);
}
