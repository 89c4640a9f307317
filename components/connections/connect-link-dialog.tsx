import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { useTenant } from "@/components/api/tenant";
import { faultsUnder } from "@/components/forms/faults";
import { FormDialog } from "@/components/forms/form-dialog";
import { ShownOnce } from "@/components/forms/shown-once";
import { useChange } from "@/components/forms/use-apply";
import { useDraft } from "@/components/forms/use-draft";
import { useAppOutlines, useConnectionMatches } from "@/components/forms/use-suggestions";
import { CodeBlock } from "@/components/ui/code-block";
import { Field, Select } from "@/components/ui/field";
import { hasPlaceholder } from "@/lib/bindings/template";
import type { AssignedConnection } from "@/lib/connect-links/assigned-connection";
import type { MadeLink } from "@/lib/connect-links/create-link";
import { NEW_CREDENTIAL, secretFormOf } from "./credential";
import { CredentialFields } from "./credential-fields";
import { RedirectUri } from "./redirect-uri";
import { draftOf, type SettingsDraft, settingsOf } from "./settings-draft";
import { FurtherSettings, NeededSettings } from "./settings-fields";

const ACTION = "Create link";

function LinkIsReady({ link, onClose }: { link: MadeLink; onClose: () => void }): ReactNode {
  const description = `Whoever has it can give the credential of ${link.connection}, once, within 7 days.`;
  return (
    <ShownOnce title="The link is ready" description={description} onClose={onClose}>
      <CodeBlock code={link.url} copyLabel="Copy the link" />
    </ShownOnce>
  );
}

/** A link that gives a Connection a new credential. */
export function RenewalLinkDialog({ connection, onClose }: { connection: string; onClose: () => void }): ReactNode {
  const { api } = useTenant();
  const create = useChange(() => api("POST /connections/{name}/connect-links", { name: connection }).send({}));
  if (create.data) return <LinkIsReady link={create.data} onClose={onClose} />;
  const title = `Connect link for ${connection}`;
  return (
    <FormDialog title={title} action={ACTION} change={create} onSubmit={create.mutate} onClose={onClose}>
      <p>The link lets its holder enter or authorize a new credential. The present one is used until then.</p>
    </FormDialog>
  );
}

type Props = { title: string; app: string; assignment: AssignedConnection["assignment"]; onClose: () => void };

/** A link that makes a Connection and its Assignment. */
export function ConnectLinkDialog({ title, app, assignment, onClose }: Props): ReactNode {
  const tenant = useTenant();
  const outline = useAppOutlines()?.find(({ key }) => key === app);
  const models = useConnectionMatches("", app).filter(({ secret_type }) => secret_type);
  const [like, setLike] = useState("");
  const [credential, setCredential] = useState(NEW_CREDENTIAL);
  const settings = useDraft(draftOf());
  const create = useChange(() => {
    const secret = like ? { secret_like: like } : { secret: secretFormOf(credential) };
    const request = { app, assignment, ...settingsOf(settings.draft), ...secret };
    return tenant.api("POST /connect-links").send(request);
  });
  const faultAt = faultsUnder(create.error, "");

  const startFrom = useMutation({
    async mutationFn(name: string) {
      setLike(name);
      return name ? draftOf((await tenant.api("GET /connections/{name}", { name }).send()).connection.settings) : null;
    },
  });

  function copy(model: SettingsDraft | null): void {
    // A fixed value of the context says whose records are read, so it is not copied.
    if (model) settings.change({ ...model, context: model.context.filter(({ value }) => hasPlaceholder(value)) });
  }

  if (create.data) return <LinkIsReady link={create.data} onClose={onClose} />;
  return (
    <FormDialog
      title={title}
      description="They enter their own credential on a one-time page. The Connection is then created and assigned."
      action={ACTION}
      change={{ isPending: create.isPending || startFrom.isPending, error: startFrom.error ?? create.error }}
      onSubmit={() => startFrom.isError || create.mutate()}
      onClose={onClose}
    >
      {models.length > 0 && (
        <Field
          label="Same sign-in method as"
          hint="Copies its address, headers, limits and OAuth client, and no key. Check that no header names another customer."
          error={faultAt("secret_like")}
        >
          <Select value={like} onChange={({ target }) => startFrom.mutate(target.value, { onSuccess: copy })}>
            <option value="">No other Connection</option>
            {models.map(({ name }) => (
              <option key={name}>{name}</option>
            ))}
          </Select>
        </Field>
      )}
      <NeededSettings app={outline} settings={settings} faultAt={faultAt} />
      {!like && (
        <CredentialFields
          forLink
          discovers={outline?.protocol === "mcp"}
          value={credential}
          onChange={setCredential}
          faultAt={(key) => faultAt(`secret/${key}`)}
        />
      )}
      {!like &&
        credential.kind === "oauth2" &&
        (credential.parts.authorization_url ||
          (outline?.protocol === "mcp" && credential.parts.client_id && !credential.parts.token_url)) && (
          <RedirectUri />
        )}
      <details open={create.isError || Boolean(like) || undefined}>
        <summary className="font-medium text-muted hover:text-ink">Headers and limits</summary>
        <div className="flex flex-col gap-4 pt-4">
          <FurtherSettings app={outline} settings={settings} faultAt={faultAt} />
        </div>
      </details>
    </FormDialog>
  );
}
