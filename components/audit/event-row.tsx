import { ChevronRight, ListFilter } from "lucide-react";
import Link from "next/link";
import { type ReactNode, useState } from "react";
import { useTenant } from "@/components/api/tenant";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { cn } from "@/components/ui/cn";
import { CodeBlock } from "@/components/ui/code-block";
import { Fact, Facts } from "@/components/ui/facts";
import { formatTime, shortPlanName } from "@/components/ui/format";
import { VisibleText } from "@/components/ui/visible-text";
import type { EventView } from "@/lib/audit/event-view";
import { CallFacts } from "./call-facts";
import { lookOf, particularsOf, typeName } from "./event-words";
import { type Filters, SUBJECTS, type Subject } from "./filters";

type Props = { event: EventView; onFilter: (changes: Partial<Filters>) => void };

function Details({ event, onFilter }: Props): ReactNode {
  const { base, can } = useTenant();
  const pages: Partial<Record<Subject["name"], string | false>> = {
    plan: "plans",
    run: "runs",
    agent: "agents",
    connection: can("config.apply") && "connections",
  };
  return (
    <div className="grid gap-4 px-4 pt-1 pb-4 lg:grid-cols-2">
      <CallFacts event={event} className="wrap-anywhere lg:col-span-2" />
      <Facts className="content-start items-center gap-y-0.5">
        {SUBJECTS.map(({ name, label, field }) => {
          const value = field === "actor" ? event.actor.name : event[field];
          if (!value) return null;
          // An id names a record only within its Connection.
          const filter = { [name]: value, ...(name === "record" && { connection: event.connection ?? "" }) };
          return (
            <Fact key={name} name={label}>
              <span className="flex items-center gap-1">
                {pages[name] ? (
                  <Link href={`${base}/${pages[name]}/${encodeURIComponent(value)}`} prefetch={false} className="link">
                    {field.endsWith("_id") ? `Open the ${label}` : value}
                  </Link>
                ) : (
                  <span>
                    <VisibleText text={value} />
                  </span>
                )}
                <Button
                  variant="ghost"
                  size="icon"
                  aria-label={`Only events of this ${label}`}
                  title={`Only events of this ${label}`}
                  onClick={() => onFilter(filter)}
                >
                  <ListFilter />
                </Button>
              </span>
            </Fact>
          );
        })}
      </Facts>
      <details>
        <summary className="mb-2 w-fit py-1 text-muted">Raw event</summary>
        <CodeBlock code={JSON.stringify(event, null, 2)} />
      </details>
    </div>
  );
}

export function EventRow({ event, onFilter }: Props): ReactNode {
  const [open, setOpen] = useState(false);
  const look = event.outcome ? lookOf(event, event.outcome) : null;
  return (
    <li className={cn(open && "bg-subtle")}>
      <button
        type="button"
        aria-expanded={open}
        className="flex w-full flex-wrap items-center gap-x-4 gap-y-0.5 px-4 py-2 text-left hover:bg-subtle focus-visible:-outline-offset-2"
        onClick={() => setOpen(!open)}
      >
        <time dateTime={event.at} className="shrink-0 text-muted text-xs tabular-nums max-lg:order-1 lg:w-44">
          {formatTime(event.at)}
        </time>
        <span className="wrap-anywhere min-w-0 max-lg:basis-full lg:line-clamp-2 lg:flex-1">
          <span className="mr-2 font-medium">{typeName(event.type)}</span>{" "}
          <span className="text-muted">
            <VisibleText text={particularsOf(event)} />
          </span>
        </span>
        {/* The events of several Plans come mixed, and a vote must not be taken for another Plan's. */}
        <span className="shrink-0 text-muted text-xs max-lg:order-1 max-lg:empty:hidden lg:w-24">
          {event.plan_id && shortPlanName(event.plan_id)}
        </span>
        <span className="min-w-0 truncate text-muted text-xs max-lg:order-2 max-lg:grow lg:w-40">
          {event.actor.kind === "rule" && "rule "}
          <VisibleText text={event.actor.name} />
        </span>
        <span className="flex justify-end max-lg:order-3 lg:w-32">
          {look && <Badge tone={look.tone}>{look.label}</Badge>}
        </span>
        <ChevronRight className={cn("size-3.5 text-muted max-lg:hidden", open && "rotate-90")} />
      </button>
      {open && <Details event={event} onFilter={onFilter} />}
    </li>
  );
}
