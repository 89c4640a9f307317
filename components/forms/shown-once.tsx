import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Dialog, DialogFooter } from "@/components/ui/dialog";
import { Notice } from "@/components/ui/notice";

type Props = { title: string; description?: string; wide?: boolean; onClose: () => void; children: ReactNode };

/** A token or a link that has just been made. */
export function ShownOnce({ onClose, children, ...dialog }: Props): ReactNode {
  return (
    <Dialog open insists onOpenChange={onClose} {...dialog}>
      <div className="flex flex-col gap-4">
        <Notice tone="warning">Copy it now. It is not shown again.</Notice>
        {children}
        <DialogFooter>
          <Button variant="primary" onClick={onClose}>
            Done
          </Button>
        </DialogFooter>
      </div>
    </Dialog>
  );
}
