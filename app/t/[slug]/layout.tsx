import type { ReactNode } from "react";
import { Shell } from "@/components/shell/shell";

type Props = { children: ReactNode; params: Promise<{ slug: string }> };

export default async function TenantLayout({ children, params }: Props): Promise<ReactNode> {
  return <Shell slug={(await params).slug}>{children}</Shell>;
}
