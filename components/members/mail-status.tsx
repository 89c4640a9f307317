import type { ReactNode } from "react";
import { useTenant } from "@/components/api/tenant";
import { useApi } from "@/components/api/use-api";
import { FormError, Notice } from "@/components/ui/notice";

const POLL_MS = 1_000;

/** What has become of the mail with a link. `otherwise` says what to do if it cannot be sent. */
export function MailStatus({ email, otherwise }: { email: string; otherwise: string }): ReactNode {
  const { data: mail, error } = useApi(useTenant().api("GET /link-mail", { email }), {
    // What became of an earlier link must not be shown for this one.
    gcTime: 0,
    refetchInterval: ({ state }) => (state.data?.status === "pending" ? POLL_MS : false),
  });
  if (error) return <FormError error={error} />;
  if (mail?.status === "sent")
    return (
      <Notice tone="success" role="status">
        It has been mailed to {email}.
      </Notice>
    );
  if (!mail?.result) return <Notice role="status">Mailing it to {email}…</Notice>;
  const isRetried = mail.status === "pending";
  return (
    <Notice
      tone={isRetried ? "warning" : "danger"}
      role="alert"
      title={`It has not been mailed${isRetried ? " yet" : ""}`}
    >
      {mail.result} {isRetried && "It will be tried again."} {otherwise}
    </Notice>
  );
}
