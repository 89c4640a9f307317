import type { ReactNode } from "react";
import { StandalonePage } from "@/components/shell/standalone-page";
import { ButtonLink } from "@/components/ui/button";

export default function NotFound(): ReactNode {
  return (
    <StandalonePage title="Page not found" description="There is nothing at this address. Check the link.">
      <ButtonLink href="/">Go to your queue</ButtonLink>
    </StandalonePage>
  );
}
