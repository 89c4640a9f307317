import type { ComponentProps, ReactNode } from "react";
import { cn } from "./cn";

export function Kbd({ className, ...props }: ComponentProps<"kbd">): ReactNode {
  const look =
    "inline-flex h-4.5 min-w-4.5 items-center justify-center rounded border border-current/30 px-1 font-medium font-sans text-[11px] leading-none";
  return <kbd className={cn(look, className)} {...props} />;
}
