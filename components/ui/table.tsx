import type { ComponentProps, ReactNode } from "react";
import { cn } from "./cn";

/** Scrolls sideways where it does not fit. Put it in a Card, with plain `<thead>` and `<tbody>` inside. */
export function Table({ label, className, ...props }: ComponentProps<"table"> & { label: string }): ReactNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be reachable by keyboard
    <div tabIndex={0} className="relative overflow-x-auto focus-visible:-outline-offset-2">
      <table aria-label={label} className={cn("w-full text-left", className)} {...props} />
    </div>
  );
}

export function Tr({ className, ...props }: ComponentProps<"tr">): ReactNode {
  return <tr className={cn("[tbody>&]:border-t [tbody>&]:hover:bg-subtle", className)} {...props} />;
}

export function Th({ className, ...props }: ComponentProps<"th">): ReactNode {
  const look = "h-8 whitespace-nowrap bg-subtle px-3 font-medium text-muted text-xs first:pl-4 last:pr-4";
  return <th scope="col" className={cn(look, className)} {...props} />;
}

export function Td({ className, ...props }: ComponentProps<"td">): ReactNode {
  return (
    <td
      className={cn("first:wrap-anywhere h-10 px-3 py-1.5 first:min-w-28 first:pl-4 last:pr-4", className)}
      {...props}
    />
  );
}
