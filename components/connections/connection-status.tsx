import type { ReactNode } from "react";
import { HealthBadge } from "@/components/health/health";
import { Badge } from "@/components/ui/badge";
import type { ConnectionView } from "@/lib/admin/views/connections";

export function ConnectionStatus({ connection }: { connection: ConnectionView }): ReactNode {
  return connection.disabled ? <Badge>Disabled</Badge> : <HealthBadge troubles={connection.troubles} />;
}
