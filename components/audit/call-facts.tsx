import Link from "next/link";
import type { ReactNode } from "react";
import { CHECK_TITLES } from "@/components/agents/check-titles";
import { withQuery } from "@/components/api/client";
import { useTenant } from "@/components/api/tenant";
import { visible } from "@/components/ui/visible-text";
import type { EventView } from "@/lib/audit/event-view";
import { textOf } from "@/lib/contract/values";
import { own } from "@/lib/platform/json";

const IDS_SHOWN = 10;

/** What a list was asked and gave, from its event. */
function listWords({ tool, filters, search, count, ids }: EventView["data"]): string | null {
  if (typeof count !== "number") return null;
  const by = [...(Array.isArray(filters) ? filters : []), ...(search ? ["a search"] : [])];
  const named = Array.isArray(ids) ? ids : null;
  const more = named && named.length > IDS_SHOWN ? ` and ${named.length - IDS_SHOWN} more` : "";
  return [
    `${named ? "Listed" : tool === "data_aggregate" ? "Counted" : "Matched"} ${count} ${count === 1 ? "record" : "records"}`,
    by.length > 0 && `, filtered by ${by.join(", ")}`,
    named?.length && `: ${named.slice(0, IDS_SHOWN).join(", ")}${more}`,
  ]
    .filter(Boolean)
    .join("");
}

/** The question that "Why?" is asked for a refused call. It can explain no fault of the arguments, or of a Run. */
function whyPath({ agent, principal, customer, operation, data }: EventView): string | null {
  const [binding, key] = typeof data.resource === "string" ? data.resource.split(".") : [];
  if (!agent || !binding || data.check === "input" || data.check === "run") return null;
  const asked = { principal, customer, binding, operation: operation ?? `${key}.list`, tool: textOf(data.through) };
  return withQuery(`/agents/${encodeURIComponent(agent)}`, { tab: "why", ...asked });
}

/** One line on what a call read, or on the check that refused it. */
export function CallFacts({ event, className }: { event: EventView; className?: string }): ReactNode {
  const { base, can } = useTenant();
  const { check, resource } = event.data;
  if (event.type !== "call") return null;
  if (typeof check !== "string") {
    const words = listWords(event.data);
    return words && <p className={className}>{visible(words)}</p>;
  }
  const why = can("config.apply") && whyPath(event);
  return (
    <p className={className}>
      Refused{resource && ` on ${resource}`}. Check: {own(CHECK_TITLES, check) ?? check}.{" "}
      {why && (
        <Link href={base + why} prefetch={false} className="link">
          Why?
        </Link>
      )}
    </p>
  );
}
