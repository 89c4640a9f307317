import { Users } from "lucide-react";
import type { ReactNode } from "react";
import { useTenant } from "@/components/api/tenant";
import { usePages } from "@/components/api/use-pages";
import { useUrlFilters } from "@/components/api/use-url-filters";
import { ListCard } from "@/components/listing/list-card";
import { useDialogs } from "@/components/listing/use-dialogs";
import { useSearch } from "@/components/listing/use-search";
import { EmptyState } from "@/components/ui/empty-state";
import { Select } from "@/components/ui/field";
import { formatNumber } from "@/components/ui/format";
import { Td, Tr } from "@/components/ui/table";
import { visible } from "@/components/ui/visible-text";
import type { AssignmentKey } from "@/lib/admin/views/assignment-keys";
import { ownerName } from "./slot";
import { SlotCell } from "./slot-cell";

type Props = { scope: AssignmentKey["scope"]; label: string; columns: AssignmentKey[] };

/** The owners of one scope against its keys. */
export function OwnerTable({ scope, label, columns }: Props): ReactNode {
  const [search, searchBox] = useSearch(`Search ${label.toLowerCase()}`);
  const [{ unassigned }, change] = useUrlFilters({ unassigned: "" });
  const [dialog, open] = useDialogs();
  const list = usePages(useTenant().api("GET /assignments", { scope, search, unassigned }), "owners");
  return (
    <div className="flex flex-col gap-3">
      {scope !== "tenant" && (
        <div className="flex flex-wrap gap-2">
          {searchBox}
          <Select
            aria-label="Show"
            className="max-sm:flex-1"
            value={unassigned}
            onChange={({ target }) => change({ unassigned: target.value })}
          >
            <option value="">All ({formatNumber(columns[0]?.owners ?? 0)})</option>
            {columns.map((column) => (
              <option key={column.key} value={column.key}>
                Without {column.key} ({formatNumber(column.unassigned)})
              </option>
            ))}
          </Select>
        </div>
      )}
      <ListCard
        label="Assignments"
        columns={["Owner", ...columns.map(({ key }) => key)]}
        list={list}
        narrowed={search !== ""}
        empty={
          <EmptyState icon={Users} title={unassigned ? "Everyone is assigned" : "No customers yet"}>
            {unassigned ? `Nobody lacks an Assignment for ${unassigned}.` : "Add them under Customers."}
          </EmptyState>
        }
      >
        {(owner) => (
          <Tr key={owner.owner}>
            <Td className="wrap-anywhere w-1/3 min-w-36">
              <span className="mr-2 font-medium">{visible(ownerName(owner))}</span>
              {owner.name && owner.name !== owner.owner && (
                <span className="inline-block text-muted">{owner.owner}</span>
              )}
            </Td>
            {columns.map((column) => (
              <Td key={column.key}>
                <SlotCell
                  slot={{ column, owner, assignment: owner.assignments.find(({ key }) => key === column.key) }}
                  open={open}
                />
              </Td>
            ))}
          </Tr>
        )}
      </ListCard>
      {dialog}
    </div>
  );
}
