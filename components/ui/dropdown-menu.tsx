"use client";

import { Check } from "lucide-react";
import { DropdownMenu as Primitive } from "radix-ui";
import type { ComponentProps, ReactElement, ReactNode } from "react";
import { cn } from "./cn";

type MenuProps = { trigger: ReactElement; align?: "start" | "end"; children: ReactNode };

export function DropdownMenu({ trigger, align = "end", children }: MenuProps): ReactNode {
  return (
    <Primitive.Root modal={false}>
      <Primitive.Trigger asChild>{trigger}</Primitive.Trigger>
      <Primitive.Portal>
        <Primitive.Content
          align={align}
          sideOffset={4}
          collisionPadding={8}
          className="z-50 max-h-(--radix-dropdown-menu-content-available-height) min-w-52 max-w-80 overflow-y-auto rounded-lg border bg-raised p-1 shadow-pop outline-none motion-safe:animate-appear"
        >
          {children}
        </Primitive.Content>
      </Primitive.Portal>
    </Primitive.Root>
  );
}

const ITEM =
  "flex h-8 cursor-pointer select-none items-center gap-2 rounded-md px-2 outline-none data-disabled:opacity-50 data-highlighted:bg-hover [&_svg]:size-3.5 [&_svg]:shrink-0";

export function MenuItem({
  danger,
  className,
  ...props
}: ComponentProps<typeof Primitive.Item> & { danger?: boolean }): ReactNode {
  return <Primitive.Item className={cn(ITEM, danger && "text-danger", className)} {...props} />;
}

export const MenuChoices = Primitive.RadioGroup;

export function MenuChoice({ children, ...props }: ComponentProps<typeof Primitive.RadioItem>): ReactNode {
  return (
    <Primitive.RadioItem className={ITEM} {...props}>
      {children}
      <Primitive.ItemIndicator className="ml-auto">
        <Check />
      </Primitive.ItemIndicator>
    </Primitive.RadioItem>
  );
}

export function MenuLabel({ children }: { children: ReactNode }): ReactNode {
  return <Primitive.Label className="truncate px-2 py-1.5 text-muted text-xs">{children}</Primitive.Label>;
}

export function MenuSeparator(): ReactNode {
  return <Primitive.Separator className="-mx-1 my-1 h-px bg-line" />;
}
