import type { ComponentProps, ReactNode } from "react";
import type { FaultAt } from "@/components/forms/faults";
import { CustomerInput } from "@/components/forms/name-inputs";
import { PairsField } from "@/components/forms/pairs-field";
import { TagsInput } from "@/components/forms/tags-input";
import type { Drafting } from "@/components/forms/use-draft";
import { Field, Input } from "@/components/ui/field";
import { humanize } from "@/components/ui/format";
import { keysOf } from "@/components/ui/keys-of";
import type { AppOutline } from "@/lib/admin/views/app-outlines";
import { isStdio, ServerAddress } from "./server-address";
import { LIMITS, type SettingsDraft } from "./settings-draft";

type Props = { app: AppOutline | undefined; settings: Drafting<SettingsDraft>; faultAt: FaultAt };

/** The address, and the context that the App needs from each Connection. */
export function NeededSettings({ app, settings: { draft, change, bind }, faultAt }: Props): ReactNode {
  return (
    <>
      {app?.protocol === "mcp" ? (
        <ServerAddress
          value={draft.base_url}
          onChange={(base_url) => change({ base_url })}
          error={faultAt("base_url")}
        />
      ) : (
        <Field label="Address" hint="Where the App's API is." error={faultAt("base_url")}>
          <Input required type="url" placeholder="https://app.example.com" {...bind("base_url")} />
        </Field>
      )}
      {app?.context.map((name) => (
        <Field
          key={name}
          label={humanize(name.replaceAll(".", " "))}
          hint="A value, or a template such as {customer.attributes.NAME}. No agent can change it."
          error={faultAt(`context/${name.split(".")[0]}`)}
        >
          <Input
            required
            value={draft.context.find((pair) => pair.name === name)?.value ?? ""}
            onChange={({ target: { value } }) =>
              change({ context: [...draft.context.filter((pair) => pair.name !== name), { name, value }] })
            }
          />
        </Field>
      ))}
    </>
  );
}

export function FurtherSettings({ app, settings: { draft, change, bind }, faultAt }: Props): ReactNode {
  const needed = draft.context.filter(({ name }) => app?.context.includes(name));
  const fixed = draft.context.filter((pair) => !needed.includes(pair));
  const isServer = app?.protocol === "mcp";
  const parents = app?.parent_params ?? [];
  return (
    <>
      {(!isStdio(draft.base_url) || draft.headers.length > 0) && (
        <PairsField
          label="Headers"
          noun="header"
          hint="Sent with each call, and not secret. {principal.attributes.login} lets the App apply that person's own rights."
          error={faultAt("headers")}
          pairs={draft.headers}
          onChange={(headers) => change({ headers })}
        />
      )}
      {parents.length + fixed.length > 0 && (
        <PairsField
          label="Fixed parents"
          noun="parent"
          hint={`Limits agents to one record and the records under it. The App has: ${parents.slice(0, 12).join(", ")}.`}
          error={fixed.map(({ name }) => faultAt(`context/${name.split(".")[0]}`)).find(Boolean)}
          pairs={fixed}
          onChange={(pairs) => change({ context: [...needed, ...pairs] })}
        />
      )}
      <Field
        label={isServer ? "Reserved arguments" : "Reserved parameters"}
        hint={`${isServer ? "Arguments" : "Query parameters"} that no call may send, such as sudo.`}
        error={faultAt("reserved_params")}
      >
        <TagsInput values={draft.reserved_params} onChange={(reserved_params) => change({ reserved_params })} />
      </Field>
      <Field label="Time limit in seconds" hint="Empty: the gateway's default." error={faultAt("timeout_ms")}>
        <Input type="number" min="0.001" step="any" {...bind("seconds")} />
      </Field>
      <div className="grid gap-3 sm:grid-cols-3">
        {keysOf(LIMITS).map((key) => (
          <Field key={key} label={LIMITS[key]} error={faultAt(`limits/${key}`)}>
            <Input type="number" min="0" step="any" placeholder="Gateway's default" {...bind(key)} />
          </Field>
        ))}
      </div>
    </>
  );
}

export function TiedCustomer({
  error,
  ...input
}: ComponentProps<typeof CustomerInput> & { error?: string }): ReactNode {
  return (
    <Field label="Tied to a customer" hint="Optional. No other customer's Run can then use it." error={error}>
      <CustomerInput {...input} />
    </Field>
  );
}
