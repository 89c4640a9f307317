import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { ApiError } from "@/components/api/client";
import type { TenantAnswer } from "@/components/api/routes";
import { useTenant } from "@/components/api/tenant";
import { FormDialog } from "@/components/forms/form-dialog";
import { useSave } from "@/components/forms/use-save";
import { ProviderButtons } from "@/components/sign-in/provider-buttons";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { plural } from "@/components/ui/format";
import { Notice } from "@/components/ui/notice";
import { holds } from "@/lib/access/permissions";

type Settings = TenantAnswer<"GET /single-sign-on">["requirement"];

const DAY_SECONDS = 24 * 60 * 60;

function pauseInWords({ idle_seconds: seconds }: Settings): string {
  const time = seconds % DAY_SECONDS === 0 ? plural(seconds / DAY_SECONDS, "day") : plural(seconds, "second");
  return `A member's tokens and MCP clients pause ${time} after their last single sign-on.`;
}

function RequirementDialog({ opened, onClose }: { opened: Settings; onClose: () => void }): ReactNode {
  const { api, base, me, slug } = useTenant();
  const [wanted] = useState(!opened.required);
  const document = { require_single_sign_on: wanted };
  const trial = useQuery({
    queryKey: ["dry run", slug, document],
    queryFn: () => api("POST /apply", { dry_run: "true" }).send(document),
    gcTime: 0,
  });
  const done = wanted ? "Single sign-on is required." : "Passwords are allowed.";
  const { save } = useSave("require_single_sign_on", opened, done);
  const [fault] = trial.error instanceof ApiError ? trial.error.issues : [];
  if (fault)
    return (
      <Dialog open title="Sign in through the provider first" onOpenChange={onClose}>
        <div className="flex flex-col gap-4">
          <p>You have not used it lately, so requiring it could lock you out.</p>
          <ProviderButtons tenant={slug} next={`${base}/members`} />
        </div>
      </Dialog>
    );
  return (
    <FormDialog
      title={wanted ? "Require single sign-on?" : "Allow passwords?"}
      action={wanted ? "Require" : "Allow"}
      change={{ isPending: trial.isPending || save.isPending, error: save.error }}
      onSubmit={() => save.mutate(wanted, { onSuccess: onClose })}
      onClose={onClose}
    >
      {wanted ? (
        <p>
          No password will open this tenant, and invitations will not work. {pauseInWords(opened)}{" "}
          {me.proof === "password" && "You signed in with a password, so you will have to sign in again."}
        </p>
      ) : (
        <p>Members who accepted an invitation can use their password again, and paused tokens work again.</p>
      )}
      {trial.data?.warnings.map(({ message }) => (
        <Notice key={message} tone="warning">
          {message}
        </Notice>
      ))}
    </FormDialog>
  );
}

/** Shows and changes `require_single_sign_on`. */
export function RequirementRow({ settings }: { settings: Settings }): ReactNode {
  const isOwner = holds(useTenant(), "*");
  const [isOpen, setOpen] = useState(false);
  const { required } = settings;
  return (
    <div className="flex flex-wrap items-center gap-2 border-t px-4 py-2.5">
      <div className="min-w-0 flex-1 basis-56">
        <Badge tone={required ? "success" : "neutral"}>{required ? "Required" : "Optional"}</Badge>
        <p className="mt-1 text-muted text-xs">
          {required
            ? `No password opens this tenant. ${pauseInWords(settings)}`
            : "Members who accepted an invitation can also use their password."}
        </p>
      </div>
      {isOwner && (
        <Button size="sm" onClick={() => setOpen(true)}>
          {required ? "Allow passwords" : "Require single sign-on"}
        </Button>
      )}
      {isOpen && <RequirementDialog opened={settings} onClose={() => setOpen(false)} />}
    </div>
  );
}
