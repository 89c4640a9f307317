import { CircleAlert, Lock, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { hasCode } from "@/components/api/client";
import { Button } from "./button";
import { EmptyState } from "./empty-state";

export function ErrorState({ error, onRetry }: { error: Error; onRetry?: () => void }): ReactNode {
  const look = hasCode(error, "forbidden")
    ? { icon: Lock, title: "You may not see this" }
    : hasCode(error, "not_found")
      ? { icon: SearchX, title: "Not found" }
      : {
          icon: CircleAlert,
          title: "This could not be loaded",
          action: onRetry && <Button onClick={onRetry}>Try again</Button>,
        };
  return (
    <div role="alert">
      <EmptyState {...look}>{error.message}</EmptyState>
    </div>
  );
}
