"use client";

import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Dialog, DialogFooter } from "@/components/ui/dialog";
import { Form } from "@/components/ui/form";
import { FaultSummary } from "./faults";

type Props = {
  title: ReactNode;
  description?: ReactNode;
  /** The words on the button. */
  action: string;
  danger?: boolean;
  wide?: boolean;
  change: { isPending: boolean; error: Error | null };
  onSubmit: () => void;
  onClose: () => void;
  children?: ReactNode;
};

/** A form, or a question, in a dialog that is open while it is mounted. */
export function FormDialog({ action, danger, change, onSubmit, onClose, children, ...dialog }: Props): ReactNode {
  return (
    <Dialog open onOpenChange={onClose} {...dialog}>
      <Form onSubmit={() => change.isPending || onSubmit()}>
        {children}
        <FaultSummary error={change.error} />
        <DialogFooter>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant={danger ? "danger" : "primary"} busy={change.isPending}>
            {action}
          </Button>
        </DialogFooter>
      </Form>
    </Dialog>
  );
}
