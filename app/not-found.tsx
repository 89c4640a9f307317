import type { ReactNode } from "react";
import { ButtonLink } from "@/components/ui/button";
import { StandalonePage } from "@/components/ui/standalone-page";

export default function NotFound(): ReactNode {
  return (
    <StandalonePage title="Page not found" description="There is nothing at this address. Check the link.">
      <ButtonLink href="/">Go to your queue</ButtonLink>
    </StandalonePage>
  );
}
