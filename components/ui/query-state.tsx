import type { ReactNode } from "react";
import { isRefusal } from "@/components/api/client";
import { ErrorState } from "./error-state";
import { Notice } from "./notice";
import { SkeletonRows } from "./skeleton";

type Props<Data> = {
  query: { data: Data | undefined; error: Error | null; refetch: () => unknown };
  loading?: ReactNode;
  children: (data: Data) => ReactNode;
};

/** A query's loading, error or data. Data outlives a failed refresh, unless the server now refuses it. */
export function QueryState<Data>({ query, loading = <SkeletonRows />, children }: Props<Data>): ReactNode {
  const { data, error } = query;
  if (error && (data === undefined || isRefusal(error)))
    return <ErrorState error={error} onRetry={() => query.refetch()} />;
  if (data === undefined) return loading;
  return (
    <>
      {error && (
        <Notice tone="warning" role="status" title="This may be out of date" className="mb-3">
          {error.message}
        </Notice>
      )}
      {children(data)}
    </>
  );
}
