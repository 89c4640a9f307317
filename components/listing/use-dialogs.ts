import { type ReactNode, useState } from "react";

type Render = (onClose: () => void) => ReactNode;

/**
 * One dialog at a time for a page: `open((onClose) => <SomeDialog onClose={onClose} />)`. It belongs to the page and
 * not to a row, which its own change may take off the list.
 */
export function useDialogs(): [dialog: ReactNode, open: OpenDialog] {
  const [shown, setShown] = useState<{ render: Render } | null>(null);
  // After the menu that was used has closed, so that the dialog later returns the focus to the menu's button.
  return [shown?.render(() => setShown(null)), (render) => void setTimeout(() => setShown({ render }))];
}

export type OpenDialog = (render: Render) => void;
