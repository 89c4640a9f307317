import type { ReactNode } from "react";
import { useUrlFilters } from "@/components/api/use-url-filters";
import { SearchInput } from "@/components/ui/search-input";

/** A list's search, which lives in the URL, and the box for it. */
export function useSearch(label: string): [search: string, box: ReactNode] {
  const [{ search }, change] = useUrlFilters({ search: "" });
  const box = (
    <SearchInput
      label={label}
      className="w-full sm:w-72"
      value={search}
      onChange={(text) => change({ search: text })}
    />
  );
  return [search, box];
}
