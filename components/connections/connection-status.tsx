import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import type { ConnectionView } from "@/lib/admin/views/connections";

export function ConnectionStatus({ connection }: { connection: ConnectionView }): ReactNode {
  if (connection.disabled) return <Badge>Disabled</Badge>;
  if (connection.needs_authorization) return <Badge tone="warning">Needs authorization</Badge>;
  return <Badge tone="success">Enabled</Badge>;
}
