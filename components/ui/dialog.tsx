"use client";

import { X } from "lucide-react";
import { Dialog as Primitive } from "radix-ui";
import { type ComponentProps, type ReactNode, useRef } from "react";
import { Button } from "./button";
import { cn } from "./cn";

type ModalProps = {
  open: boolean;
  onOpenChange: (open: boolean) => void;
  className?: string;
  /** Only one of its buttons closes it: neither a click outside nor Escape. */
  insists?: boolean;
  children: ReactNode;
};

/** The layer under dialogs, the drawer and the palette. It needs a ModalTitle inside. */
export function Modal({ open, onOpenChange, className, insists, children }: ModalProps): ReactNode {
  // Radix returns the focus only to its own trigger, and these also open from keys and menus.
  const opener = useRef<Element | null>(null);
  return (
    <Primitive.Root open={open} onOpenChange={onOpenChange}>
      <Primitive.Portal>
        <Primitive.Overlay className="fixed inset-0 z-40 bg-scrim" />
        <Primitive.Content
          aria-describedby={undefined}
          className={cn("fixed z-40 flex flex-col bg-raised shadow-pop outline-none", className)}
          onInteractOutside={(event) => insists && event.preventDefault()}
          onEscapeKeyDown={(event) => insists && event.preventDefault()}
          onOpenAutoFocus={() => {
            opener.current = document.activeElement;
          }}
          onCloseAutoFocus={(event) => {
            event.preventDefault();
            if (opener.current instanceof HTMLElement) opener.current.focus({ preventScroll: true });
          }}
        >
          {children}
        </Primitive.Content>
      </Primitive.Portal>
    </Primitive.Root>
  );
}

export const ModalTitle = Primitive.Title;

export const CENTERED_MODAL =
  "inset-x-3 top-[8dvh] mx-auto max-h-[84dvh] max-w-lg rounded-xl border motion-safe:animate-appear";

type DialogProps = ModalProps & { title: ReactNode; description?: ReactNode; wide?: boolean };

/** Its children are mounted only while it is open, so a form inside starts afresh each time. */
export function Dialog({ title, description, wide, className, children, ...props }: DialogProps): ReactNode {
  return (
    <Modal className={cn(CENTERED_MODAL, wide && "max-w-3xl", className)} {...props}>
      <div className="wrap-anywhere px-5 pt-4 pr-12">
        <ModalTitle className="font-semibold text-base">{title}</ModalTitle>
        {description && <p className="mt-0.5 text-muted">{description}</p>}
      </div>
      <div className="overflow-y-auto px-5 pt-4 pb-5">{children}</div>
      <Primitive.Close asChild>
        <Button variant="ghost" size="icon" aria-label="Close" className="absolute top-3 right-3">
          <X />
        </Button>
      </Primitive.Close>
    </Modal>
  );
}

export function DialogFooter({ className, ...props }: ComponentProps<"div">): ReactNode {
  return <div className={cn("flex flex-wrap justify-end gap-2 pt-2", className)} {...props} />;
}
