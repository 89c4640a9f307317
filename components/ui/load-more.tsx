import type { ReactNode } from "react";
import { Button } from "./button";

type Props = { pages: { hasMore: boolean; loadingMore: boolean; loadMore: () => void } };

/** The foot of a list from `usePages`. */
export function LoadMore({ pages }: Props): ReactNode {
  if (!pages.hasMore) return null;
  return (
    <div className="flex justify-center border-t p-2">
      <Button variant="ghost" busy={pages.loadingMore} onClick={pages.loadMore}>
        Show more
      </Button>
    </div>
  );
}
