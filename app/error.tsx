"use client";

import type { ReactNode } from "react";
import { StandalonePage } from "@/components/shell/standalone-page";
import { Button } from "@/components/ui/button";

export default function ErrorPage(): ReactNode {
  return (
    <StandalonePage title="This page failed" description="Load it again. If it keeps failing, tell the operator.">
      <Button onClick={() => location.reload()}>Load again</Button>
    </StandalonePage>
  );
}
