import type { ReactNode } from "react";
import { useTenant } from "@/components/api/tenant";
import { CodeBlock } from "@/components/ui/code-block";

export function RedirectUri(): ReactNode {
  const { slug } = useTenant();
  return (
    <div className="flex flex-col gap-1.5">
      <p className="text-muted">Register this redirect URI with the App:</p>
      <CodeBlock code={`${location.origin}/connect-link/callback/${slug}`} copyLabel="Copy the redirect URI" />
    </div>
  );
}
