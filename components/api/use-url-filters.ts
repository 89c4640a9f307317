import { useSearchParams } from "next/navigation";
import { withQuery } from "./client";

type Filters<Name extends string> = Record<Name, string>;

/** Filters that live in the URL, so that a view can be shared. One at its default is left out of the URL. */
export function useUrlFilters<Name extends string>(
  defaults: Filters<Name>,
): [filters: Filters<Name>, change: (changes: Partial<Filters<Name>>) => void] {
  const query = useSearchParams();
  const filters = { ...defaults };
  for (const name in defaults) filters[name] = query.get(name) ?? defaults[name];

  function change(changes: Partial<Filters<Name>>): void {
    const next: Record<string, string | undefined> = Object.fromEntries(new URLSearchParams(location.search));
    for (const name in changes) next[name] = changes[name] === defaults[name] ? undefined : changes[name];
    // Next follows the History API, and this spares a request to the server.
    history.replaceState(null, "", withQuery(location.pathname, next));
  }

  return [filters, change];
}
