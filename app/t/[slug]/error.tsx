"use client";

import type { ReactNode } from "react";
import { ErrorState } from "@/components/ui/error-state";

const FAULT = new Error("The page failed. Load it again, and if it keeps failing, tell the operator.");

/** Keeps the sidebar when one page fails. The error's own words are for developers, who find them in the console. */
export default function TenantErrorPage(): ReactNode {
  return <ErrorState error={FAULT} onRetry={() => location.reload()} />;
}
