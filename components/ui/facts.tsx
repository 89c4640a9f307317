import type { ComponentProps, ReactNode } from "react";
import { cn } from "./cn";

/** Names and their values, in two columns. */
export function Facts({ className, ...props }: ComponentProps<"dl">): ReactNode {
  return <dl className={cn("grid grid-cols-[auto_minmax(0,1fr)] gap-x-5 gap-y-2", className)} {...props} />;
}

export function Fact({ name, children }: { name: ReactNode; children: ReactNode }): ReactNode {
  return (
    <>
      <dt className="text-muted">{name}</dt>
      <dd className="wrap-anywhere">{children}</dd>
    </>
  );
}
