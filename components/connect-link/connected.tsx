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

export function Untested({ link }: { link: LinkPreview }): ReactNode {
  return (
    <StandalonePage title="Stored, but not tested">
      <Notice tone="warning" role="status">
        What you entered could not be tried with {link.app} from here. Ask {link.tenant.name} to test the Connection,
        and to send a new link if it does not work.
      </Notice>
    </StandalonePage>
  );
}
