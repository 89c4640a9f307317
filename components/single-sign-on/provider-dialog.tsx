import { type ReactNode, useState } from "react";
import type { TenantAnswer } from "@/components/api/routes";
import { useTenant } from "@/components/api/tenant";
import { useApi } from "@/components/api/use-api";
import { faultsUnder } from "@/components/forms/faults";
import { FormDialog } from "@/components/forms/form-dialog";
import { RowList } from "@/components/forms/row-list";
import { TagsInput } from "@/components/forms/tags-input";
import { useEditing } from "@/components/forms/use-save";
import { CodeBlock } from "@/components/ui/code-block";
import { Field, Input, Select } from "@/components/ui/field";
import { type Provider, providerPath } from "@/lib/access/sso/provider";
import { PRESETS, USUAL } from "./presets";

const BLANK: Provider = { name: "company", issuer: "", client_id: "", ...USUAL, groups: [] };

export type Providers = TenantAnswer<"GET /single-sign-on">;

/** With no `old`, it adds a provider. */
type Props = { opened: Providers; old?: Provider; onClose: () => void };

export function ProviderDialog({ opened, old, onClose }: Props): ReactNode {
  const tenant = useTenant();
  const roles = useApi(tenant.api("GET /roles")).data?.roles ?? [];
  const isThis = ({ name }: Provider): boolean => name === old?.name;
  const { draft, change, bind, read, save } = useEditing(
    "single_sign_on",
    opened,
    ({ providers }) => ({ label: "", ...(providers.find(isThis) ?? BLANK), client_secret: "" }),
    () => "Saved",
    { hasEntry: ({ providers }) => !old || providers.some(isThis) },
  );
  const [kind, setKind] = useState("");
  const preset = PRESETS[kind];
  const index = old ? read.providers.findIndex(isThis) : read.providers.length;
  const entry = { ...draft, label: draft.label || undefined, client_secret: draft.client_secret || undefined };
  const faultAt = faultsUnder(save.error, `/single_sign_on/${index}`);

  /** What the last preset filled in goes, and an issuer or a label that was typed stays. */
  function choosePreset(name: string): void {
    const issuer = draft.issuer === preset?.settings.issuer ? "" : draft.issuer;
    change({ issuer, ...(PRESETS[name]?.settings ?? USUAL), label: draft.label === kind ? name : draft.label });
    setKind(name);
  }

  return (
    <FormDialog
      title={old ? "Edit provider" : "Add provider"}
      action="Save"
      wide
      change={save}
      onSubmit={() => save.mutate(read.providers.toSpliced(index, 1, entry), { onSuccess: onClose })}
      onClose={onClose}
    >
      <div className="grid gap-4 sm:grid-cols-2">
        {!old && (
          <Field label="Preset" className="sm:col-span-2" hint={preset?.advice}>
            <Select value={kind} onChange={({ target }) => choosePreset(target.value)}>
              <option value="">Any OpenID Connect provider</option>
              {Object.keys(PRESETS).map((name) => (
                <option key={name}>{name}</option>
              ))}
            </Select>
          </Field>
        )}
        <Field label="Name" hint="Part of the redirect address." error={faultAt("name")}>
          <Input required readOnly={old !== undefined} {...bind("name")} />
        </Field>
        <Field label="Label" hint="On the sign-in button." error={faultAt("label")}>
          <Input {...bind("label")} />
        </Field>
        <div className="flex min-w-0 flex-col gap-1.5 sm:col-span-2">
          <p className="font-medium">Redirect address to register at the provider</p>
          <CodeBlock code={`${read.public_url}${providerPath(tenant.slug, draft.name)}/callback`} />
        </div>
        <Field label="Issuer" className="sm:col-span-2" error={faultAt("issuer")}>
          <Input type="url" placeholder={preset?.issuer ?? "https://login.example.com"} required {...bind("issuer")} />
        </Field>
        <Field label="Client id" error={faultAt("client_id")}>
          <Input required autoComplete="off" {...bind("client_id")} />
        </Field>
        <Field
          label="Client secret"
          hint={old && "Leave it empty to keep the stored one."}
          error={faultAt("client_secret")}
        >
          <Input type="password" autoComplete="new-password" {...bind("client_secret")} />
        </Field>
        <Field label="Scopes" error={faultAt("scopes")}>
          <TagsInput values={draft.scopes} onChange={(scopes) => change({ scopes })} />
        </Field>
        <Field label="Claim that lists groups" error={faultAt("groups_claim")}>
          <Input required {...bind("groups_claim")} />
        </Field>
        <Field label="Claim that says an address is verified" error={faultAt("verified_claim")}>
          <Input required {...bind("verified_claim")} />
        </Field>
        <Field
          label="Trusted domains"
          hint="Their addresses count as verified. Only if nobody can choose their own address at the provider."
          error={faultAt("trusted_domains")}
        >
          <TagsInput values={draft.trusted_domains ?? []} onChange={(trusted_domains) => change({ trusted_domains })} />
        </Field>
      </div>
      <RowList
        label="Groups"
        noun="group"
        hint="At each sign-in, these roles are given to those in the group and taken from all others."
        boxed
        rows={draft.groups}
        blank={{ group: "", roles: [] }}
        onChange={(groups) => change({ groups })}
      >
        {(row, at) => (
          <>
            <Field label="Group" error={faultAt(`groups/${at}/group`)}>
              <Input required {...row.bind("group")} />
            </Field>
            <Field label="Roles" error={faultAt(`groups/${at}/roles`)}>
              <TagsInput
                values={row.draft.roles}
                suggestions={roles.map(({ name }) => ({ value: name }))}
                onChange={(names) => row.change({ roles: names })}
              />
            </Field>
          </>
        )}
      </RowList>
    </FormDialog>
  );
}
