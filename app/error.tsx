"use client";

import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { StandalonePage } from "@/components/ui/standalone-page";

export default function ErrorPage(): ReactNode {
  return (
    <StandalonePage title="This page failed" description="Load it again. If it keeps failing, tell the operator.">
      <Button onClick={() => location.reload()}>Load again</Button>
    </StandalonePage>
  );
}
