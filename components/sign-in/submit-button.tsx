import { type ReactNode, useEffect, useState } from "react";
import { Button } from "@/components/ui/button";

/** Disabled until scripts have loaded: sent by the browser itself, the form would only come back empty. */
export function SubmitButton({ busy, children }: { busy: boolean; children: ReactNode }): ReactNode {
  const [loaded, setLoaded] = useState(false);
  useEffect(() => setLoaded(true), []);
  return (
    <Button type="submit" variant="primary" className="h-9" disabled={!loaded} busy={busy}>
      {children}
    </Button>
  );
}
