import type { ReactNode } from "react";
import { fromPairs, PairsField, toPairs } from "@/components/forms/pairs-field";
import { useDraft } from "@/components/forms/use-draft";
import { useDialogs } from "@/components/listing/use-dialogs";
import { Button } from "@/components/ui/button";
import { Card, CardBody, CardHeader } from "@/components/ui/card";
import { Field, Input, Select } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import type { Erasure } from "@/lib/retention/erase";
import { EraseDialog } from "./erase-dialog";

/** Names are typed, since a Connection or a customer that has been removed can be erased too. */
export function EraseForm(): ReactNode {
  const [dialog, open] = useDialogs();
  const { draft, change, bind } = useDraft({
    kind: "record",
    customer: "",
    connection: "",
    resource: "",
    id: "",
    parent: toPairs({}),
  });

  function erasureOf({ kind, customer, connection, resource, id }: typeof draft): Erasure {
    if (kind === "customer") return { customer: customer.trim() };
    const parent = fromPairs(draft.parent);
    return { record: { connection: connection.trim(), resource: resource.trim(), id: id.trim(), parent } };
  }

  return (
    <Card>
      <CardHeader title="Erase now" description="You will see what it covers before anything is erased." />
      <CardBody className="max-w-3xl">
        <Form onSubmit={() => open((onClose) => <EraseDialog erasure={erasureOf(draft)} onClose={onClose} />)}>
          <Field label="The values of" className="sm:w-56">
            <Select {...bind("kind")}>
              <option value="record">One record</option>
              <option value="customer">One customer</option>
            </Select>
          </Field>
          {draft.kind === "customer" ? (
            <Field label="Customer's key" hint="Also of one who has been removed." className="sm:w-56">
              <Input required autoCapitalize="none" placeholder="globex" {...bind("customer")} />
            </Field>
          ) : (
            <>
              <div className="grid gap-4 sm:grid-cols-3">
                <Field label="Connection">
                  <Input required autoCapitalize="none" placeholder="notes" {...bind("connection")} />
                </Field>
                <Field label="Resource">
                  <Input required autoCapitalize="none" placeholder="note" {...bind("resource")} />
                </Field>
                <Field label="Id">
                  <Input required autoCapitalize="none" placeholder="7" {...bind("id")} />
                </Field>
              </div>
              <PairsField
                label="Parents"
                noun="parent"
                hint="Without one, it covers the records of this id under any parent."
                pairs={draft.parent}
                onChange={(parent) => change({ parent })}
              />
            </>
          )}
          <Button type="submit" className="self-start">
            Find its values
          </Button>
        </Form>
      </CardBody>
      {dialog}
    </Card>
  );
}
