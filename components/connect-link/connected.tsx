import type { ReactNode } from "react";
import { formatTime } from "@/components/ui/format";
import { Notice } from "@/components/ui/notice";
import { StandalonePage } from "@/components/ui/standalone-page";
import type { LinkPreview } from "@/lib/connect-links/open-link";

export function Connected({ link, endsAt }: { link: LinkPreview; endsAt?: string }): ReactNode {
  return (
    <StandalonePage
      title={`${link.app} is connected`}
      description={`To end this access later, withdraw it in ${link.app}, or ask ${link.tenant.name}.`}
    >
      {endsAt ? (
        <Notice tone="warning" role="status" title={`The access will end at ${formatTime(endsAt)}`}>
          {link.app} gave no refresh token. Tell the link's sender, who must make a link that asks for lasting access.
        </Notice>
      ) : (
        <Notice tone="success" role="status">
          That is all. You can close this page.
        </Notice>
      )}
    </StandalonePage>
  );
}
