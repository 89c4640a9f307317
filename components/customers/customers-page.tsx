"use client";

import { Building2 } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { useTenant } from "@/components/api/tenant";
import { usePages } from "@/components/api/use-pages";
import { RemoveDialog } from "@/components/forms/remove-dialog";
import { AddButton } from "@/components/listing/add-button";
import { ActionsMenu, PairChips } from "@/components/listing/cells";
import { ListCard, WIDE } from "@/components/listing/list-card";
import { type OpenDialog, useDialogs } from "@/components/listing/use-dialogs";
import { useSearch } from "@/components/listing/use-search";
import { EraseDialog } from "@/components/retention/erase-dialog";
import { MenuItem, MenuSeparator } from "@/components/ui/dropdown-menu";
import { EmptyState } from "@/components/ui/empty-state";
import { Page, PageHeader } from "@/components/ui/page-header";
import { Td, Tr } from "@/components/ui/table";
import { VisibleText } from "@/components/ui/visible-text";
import type { CustomerView } from "@/lib/admin/views/customers";
import { CustomerDialog } from "./customer-dialog";

function CustomerRow({ customer, open }: { customer: CustomerView; open: OpenDialog }): ReactNode {
  const { base } = useTenant();
  const { key, name, attributes } = customer;
  const removal = (onClose: () => void): ReactNode => (
    <RemoveDialog section="customers" name={key} entry={customer} onClose={onClose}>
      This erases the credentials of the Connections tied to them, and revokes their Assignments and tokens. It cannot
      be undone. Their Plans keep their values until you erase those under Retention.
    </RemoveDialog>
  );
  return (
    <Tr>
      <Td className="wrap-anywhere font-medium">
        <VisibleText text={name} />
      </Td>
      <Td className="wrap-anywhere text-muted">{key}</Td>
      <Td className={WIDE}>
        <PairChips values={attributes} />
      </Td>
      <Td>
        <ActionsMenu name={key}>
          <MenuItem onSelect={() => open((onClose) => <CustomerDialog customer={customer} onClose={onClose} />)}>
            Edit
          </MenuItem>
          <MenuItem asChild>
            <Link href={`${base}/bindings?scope=customer&search=${key}`}>Assignments</Link>
          </MenuItem>
          <MenuItem asChild>
            <Link href={`${base}/connections?customer=${key}`}>Connections</Link>
          </MenuItem>
          <MenuSeparator />
          <MenuItem
            danger
            onSelect={() => open((onClose) => <EraseDialog erasure={{ customer: key }} onClose={onClose} />)}
          >
            Erase values
          </MenuItem>
          <MenuItem danger onSelect={() => open(removal)}>
            Remove
          </MenuItem>
        </ActionsMenu>
      </Td>
    </Tr>
  );
}

export function CustomersPage(): ReactNode {
  const [search, searchBox] = useSearch("Search customers");
  const [dialog, open] = useDialogs();
  const list = usePages(useTenant().api("GET /customers", { search }), "customers");
  return (
    <Page>
      <PageHeader
        title="Customers"
        description="Your own customers. One agent can serve them all, each with their own credential."
        actions={
          <AddButton onClick={() => open((onClose) => <CustomerDialog onClose={onClose} />)}>New customer</AddButton>
        }
      />
      {searchBox}
      <ListCard
        label="Customers"
        columns={["Name", "Key", "~Attributes", ""]}
        list={list}
        narrowed={search !== ""}
        empty={
          <EmptyState icon={Building2} title="No customers yet">
            Add one if an agent should act in your customers' own accounts. An agent for your own people needs none.
          </EmptyState>
        }
      >
        {(customer) => <CustomerRow key={customer.key} customer={customer} open={open} />}
      </ListCard>
      {dialog}
    </Page>
  );
}
