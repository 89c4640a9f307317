import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { issueAt } from "@/components/api/client";
import { serverApi } from "@/components/api/routes";
import { FaultSummary } from "@/components/forms/faults";
import { SubmitButton } from "@/components/sign-in/submit-button";
import { Fact, Facts } from "@/components/ui/facts";
import { Field, Input } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { StandalonePage } from "@/components/ui/standalone-page";
import type { Blank } from "@/lib/connect-links/offer";
import type { LinkPreview } from "@/lib/connect-links/open-link";
import { Connected, Untested } from "./connected";
import { remember, type UnderWay } from "./under-way";

const FIELDS: Record<Blank, { label: string; isShown?: true; isOptional?: true }> = {
  token: { label: "API key or token" },
  username: { label: "User name", isShown: true },
  password: { label: "Password", isOptional: true },
  client_id: { label: "Client ID", isShown: true },
  client_secret: { label: "Client secret" },
  refresh_token: { label: "Refresh token" },
};

async function leaveToAuthorize(underWay: UnderWay): Promise<undefined> {
  const { url } = await serverApi("POST /api/v1/connect-links/authorize").send({ link_token: underWay.token });
  remember(underWay);
  location.assign(url);
}

export function LinkForm({ token, link }: { token: string; link: LinkPreview }): ReactNode {
  const { app, tenant, fields } = link;
  const byOAuth = fields.length === 0;
  const submit = useMutation({
    async mutationFn(values: FormData) {
      if (byOAuth) return leaveToAuthorize({ token, link });
      return serverApi("POST /api/v1/connect-links/enter").send({
        link_token: token,
        values: Object.fromEntries(fields.map((name) => [name, String(values.get(name))])),
      });
    },
  });
  if (submit.data) return submit.data.tested ? <Connected link={link} /> : <Untested link={link} />;
  return (
    <StandalonePage
      title={`Connect ${app}`}
      description={`${tenant.name} asks for access to ${app}, for its AI agents to use.`}
    >
      <Facts>
        {link.owner && <Fact name="For">{link.owner}</Fact>}
        <Fact name="Used only at">{link.origin}</Fact>
      </Facts>
      <Form onSubmit={submit.mutate}>
        {fields.map((name, at) => (
          <Field key={name} label={FIELDS[name].label} error={issueAt(submit.error, `/values/${name}`)}>
            <Input
              name={name}
              type={FIELDS[name].isShown ? "text" : "password"}
              // Otherwise a browser fills in a member's own password for the console.
              autoComplete={FIELDS[name].isShown ? "off" : "new-password"}
              spellCheck={false}
              required={!FIELDS[name].isOptional}
              autoFocus={at === 0}
            />
          </Field>
        ))}
        <FaultSummary error={submit.error} />
        <SubmitButton busy={submit.isPending}>{byOAuth ? "Continue to authorize" : "Connect"}</SubmitButton>
        <p className="text-muted text-xs">
          {byOAuth ? "The access that you grant" : "What you enter"} is stored encrypted, and is never shown to an agent
          or a member. This link works once.
        </p>
      </Form>
    </StandalonePage>
  );
}
