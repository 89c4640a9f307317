"use client";

import { setNonce } from "get-nonce";
import { type ReactNode, useState } from "react";
import { QueryProvider } from "@/components/api/query-provider";
import { Toaster } from "@/components/ui/toast";
import { TooltipProvider } from "@/components/ui/tooltip";

export function Providers({ nonce, children }: { nonce: string | null; children: ReactNode }): ReactNode {
  // Dialogs lock scrolling with a style element. Only the first nonce is that of the document's policy.
  useState(() => nonce && setNonce(nonce));
  return (
    <QueryProvider>
      <TooltipProvider delayDuration={300}>{children}</TooltipProvider>
      <Toaster />
    </QueryProvider>
  );
}
