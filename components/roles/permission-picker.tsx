import { type ReactNode, useState } from "react";
import { useTenant } from "@/components/api/tenant";
import { useApi } from "@/components/api/use-api";
import { Checkbox, Input } from "@/components/ui/field";
import { QueryState } from "@/components/ui/query-state";
import { visible } from "@/components/ui/visible-text";
import { holds, type Permission } from "@/lib/access/permissions";
import type { PermissionView } from "@/lib/admin/views/app-outlines";
import { own } from "@/lib/platform/json";

const MEANINGS: Record<Permission, string> = {
  "agent.data.read": "Let agents read for them",
  "agent.data.write": "Let agents propose writes for them",
  "approvals.decide": "Approve, reject and edit Plans",
  "plans.read": "See everyone's Plans",
  "catalog.read": "Browse the catalog",
  "audit.read": "Read the audit log and Runs",
  "config.apply": "Change the configuration",
  "members.manage": "Manage members and roles",
  "tokens.issue_for_others": "Issue agent tokens for others",
};

const MOST_SHOWN = 200;

type Props = { permissions: readonly string[]; onChange: (permissions: string[]) => void };

/** Every permission that exists. One that a pattern grants is ticked and cannot be unticked. */
export function PermissionPicker({ permissions, onChange }: Props): ReactNode {
  const tenant = useTenant();
  const query = useApi(tenant.api("GET /permissions"));
  const [filter, setFilter] = useState("");

  function choice({ name }: PermissionView): ReactNode {
    const isListed = permissions.includes(name);
    const isHeld = holds({ permissions }, name);
    const label = (
      <span className="wrap-anywhere">
        <span className="font-mono text-xs">{name}</span>
        <span className="block text-muted text-xs">{own<string>(MEANINGS, name)}</span>
      </span>
    );
    return (
      <Checkbox
        key={name}
        label={label}
        checked={isHeld}
        disabled={!isListed && (isHeld || !holds(tenant, name))}
        onChange={() => onChange(isListed ? permissions.filter((each) => each !== name) : [...permissions, name])}
      />
    );
  }

  return (
    <QueryState query={query}>
      {({ permissions: known }) => {
        const matching = known.filter(({ name }) => name.includes(filter.trim().toLowerCase()));
        const shown = matching.slice(0, MOST_SHOWN);
        return (
          <>
            {known.length > 40 && (
              <Input
                type="search"
                aria-label="Filter permissions"
                placeholder="Filter permissions"
                value={filter}
                onChange={(event) => setFilter(event.target.value)}
              />
            )}
            {[...new Set(shown.map(({ app }) => app))].map((app) => (
              <fieldset key={app} className="grid gap-x-4 gap-y-1 sm:grid-cols-2 md:grid-cols-3">
                <legend className="mb-1 font-medium">{visible(app ?? "Countersign")}</legend>
                {shown.filter((each) => each.app === app).map(choice)}
              </fieldset>
            ))}
            {matching.length > shown.length && <p className="text-muted">There are more. Filter to find them.</p>}
          </>
        );
      }}
    </QueryState>
  );
}
