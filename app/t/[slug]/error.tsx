"use client";

import type { ReactNode } from "react";
import { ErrorState } from "@/components/ui/error-state";

/** Keeps the sidebar when one page fails. */
export default function TenantErrorPage({ error }: { error: Error }): ReactNode {
  return <ErrorState error={error} onRetry={() => location.reload()} />;
}
