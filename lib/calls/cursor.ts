import { invalidInput } from "@/lib/platform/errors";
import { hashOf } from "@/lib/platform/hash";
import { type Json, parseJson, stringifyJson } from "@/lib/platform/json";
import type { AgentContext } from "./context";

export interface Cursors<Place> {
  seal(place: Place): string;
  open(cursor: string): Place;
}

/** Cursors that only this caller can use, and only with the same `query`. An agent cannot read or alter one. */
export function cursorsFor<Place extends Json>({ keyring, caller }: AgentContext, query: unknown): Cursors<Place> {
  const boundTo = (): string => hashOf([caller.key, query]);
  return {
    seal: (place) => keyring.seal("cursor", stringifyJson(place), boundTo()),
    open(cursor) {
      const text = keyring.open("cursor", cursor, boundTo());
      if (text !== null) return parseJson(text) as Place;
      const message =
        "Not a cursor of this query. Give next_cursor unchanged, with the same other arguments, or leave it out.";
      throw invalidInput([{ path: "/cursor", message }]);
    },
  };
}
