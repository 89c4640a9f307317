import { SearchX } from "lucide-react";
import type { ReactNode } from "react";
import type { Pages } from "@/components/api/use-pages";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { LoadMore } from "@/components/ui/load-more";
import { QueryState } from "@/components/ui/query-state";
import { Table, Th, Tr } from "@/components/ui/table";

type Props<Item> = {
  label: string;
  /** Headings. One that starts with "~" is left out on phones, where its cells must be `WIDE`; "" is that of a menu. */
  columns: readonly string[];
  list: Pages<Item> | Pick<Pages<Item>, "data" | "error" | "refetch">;
  /** Whether a search or a filter narrows the list. */
  narrowed?: boolean;
  empty?: ReactNode;
  children: (item: Item) => ReactNode;
};

/** For a cell that is left out on phones. */
export const WIDE = "max-md:hidden";

/** A table with its loading, error and empty states, and its further pages. */
export function ListCard<Item>({ label, columns, list, narrowed, empty, children }: Props<Item>): ReactNode {
  const none = narrowed ? (
    <EmptyState icon={SearchX} title="Nothing matches">
      Try other words, or clear the filters.
    </EmptyState>
  ) : (
    empty
  );
  return (
    <Card>
      <QueryState query={list}>
        {(items) =>
          items.length === 0 ? (
            none
          ) : (
            <>
              <Table label={label}>
                <thead>
                  <Tr>
                    {columns.map((heading) => (
                      <Th key={heading} className={heading.startsWith("~") ? WIDE : heading ? undefined : "w-0"}>
                        {heading.replace(/^~/, "") || <span className="sr-only">Actions</span>}
                      </Th>
                    ))}
                  </Tr>
                </thead>
                <tbody>{items.map(children)}</tbody>
              </Table>
              {"hasMore" in list && <LoadMore pages={list} />}
            </>
          )
        }
      </QueryState>
    </Card>
  );
}
