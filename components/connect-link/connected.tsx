import type { ReactNode } from "react";
import { Notice } from "@/components/ui/notice";
import { StandalonePage } from "@/components/ui/standalone-page";
import type { LinkPreview } from "@/lib/connect-links/open-link";

export function Connected({ link }: { link: LinkPreview }): ReactNode {
  return (
    <StandalonePage
      title={`${link.app} is connected`}
      description={`To end this access later, withdraw it in ${link.app}, or ask ${link.tenant.name}.`}
    >
      <Notice tone="success" role="status">
        That is all. You can close this page.
      </Notice>
    </StandalonePage>
  );
}
