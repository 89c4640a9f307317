import { Ellipsis } from "lucide-react";
import type { ReactNode } from "react";
import { PageLink } from "@/components/shell/page-link";
import { Button } from "@/components/ui/button";
import { DropdownMenu } from "@/components/ui/dropdown-menu";
import { RelativeTime } from "@/components/ui/relative-time";
import { visible } from "@/components/ui/visible-text";

export function Muted({ children }: { children: ReactNode }): ReactNode {
  return <span className="text-muted">{children}</span>;
}

/** A link to one of the tenant's pages. `to` is under its base path. */
export function NameLink({ to, children }: { to: string; children: ReactNode }): ReactNode {
  return (
    <PageLink to={to} className="wrap-anywhere rounded font-medium hover:underline">
      {children}
    </PageLink>
  );
}

export function AgentLinks({ names }: { names: readonly string[] }): ReactNode {
  if (names.length === 0) return <Muted>No agent</Muted>;
  return (
    <span className="inline-flex flex-wrap gap-x-3">
      {names.map((name) => (
        <NameLink key={name} to={`/agents/${name}`}>
          {name}
        </NameLink>
      ))}
    </span>
  );
}

/** Names or patterns. */
export function Chips({ values, none = "None" }: { values: readonly string[]; none?: string }): ReactNode {
  if (values.length === 0) return <Muted>{none}</Muted>;
  return (
    <span className="inline-flex flex-wrap gap-1">
      {[...new Set(values)].map((value) => (
        <span key={value} className="wrap-anywhere rounded bg-hover px-1.5 py-0.5 font-mono text-xs">
          {visible(value)}
        </span>
      ))}
    </span>
  );
}

export function PairChips({ values }: { values: Readonly<Record<string, unknown>> }): ReactNode {
  return <Chips values={Object.entries(values).map(([name, value]) => `${name}: ${value}`)} />;
}

export function When({ time }: { time: string | null }): ReactNode {
  return time ? <RelativeTime time={time} className="whitespace-nowrap" /> : <Muted>Never</Muted>;
}

/** What can be done with one row, or with the subject of a page. */
export function ActionsMenu({ name, children }: { name: string; children: ReactNode }): ReactNode {
  const trigger = (
    <Button variant="ghost" size="icon" aria-label={`Actions for ${name}`}>
      <Ellipsis />
    </Button>
  );
  return <DropdownMenu trigger={trigger}>{children}</DropdownMenu>;
}
