import type { ReactNode } from "react";
import type { TenantBody } from "@/components/api/routes";
import { useTenant } from "@/components/api/tenant";
import { faultsUnder } from "@/components/forms/faults";
import { CustomerInput, MemberInput } from "@/components/forms/name-inputs";
import { type Drafting, useDraft } from "@/components/forms/use-draft";
import { Field } from "@/components/ui/field";
import type { ConnectionDetail } from "@/lib/admin/views/connections";

type CallerDraft = Drafting<{ principal: string; customer: string }>;

export function useTestCaller(): CallerDraft {
  return useDraft({ principal: useTenant().me.email, customer: "" });
}

export function callerOf({
  draft,
}: CallerDraft): Pick<TenantBody<"POST /connections/{name}/test">, "principal" | "customer"> {
  return { principal: draft.principal.trim() || null, customer: draft.customer.trim() || null };
}

type Props = { connection: ConnectionDetail; caller: CallerDraft; error: unknown };

/** For whom a test reads. A Connection's templates may need values that the tester does not have. */
export function CallerFields({ connection, caller: { bind }, error }: Props): ReactNode {
  const faultAt = faultsUnder(error, "");
  const needsCustomer = !connection.customer && JSON.stringify(connection.settings).includes("{customer.");
  return (
    <>
      <Field label="As member" hint="Whose rights and attributes the test uses." error={faultAt("principal")}>
        <MemberInput {...bind("principal")} />
      </Field>
      {needsCustomer && (
        <Field label="For customer" error={faultAt("customer")}>
          <CustomerInput {...bind("customer")} />
        </Field>
      )}
    </>
  );
}
