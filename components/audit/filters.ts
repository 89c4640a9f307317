import type { TenantQuery } from "@/components/api/routes";

/** What an event can be about: the name in the page's address, the label, and the name in the API. */
export const SUBJECTS = [
  { name: "plan", label: "Plan", field: "plan_id" },
  { name: "run", label: "Run", field: "run_id" },
  { name: "agent", label: "Agent", field: "agent" },
  { name: "principal", label: "Principal", field: "principal" },
  { name: "customer", label: "Customer", field: "customer" },
  { name: "connection", label: "Connection", field: "connection" },
  { name: "operation", label: "Operation", field: "operation" },
  { name: "record", label: "Record", field: "record_id" },
  { name: "actor", label: "Actor", field: "actor" },
  { name: "outcome", label: "Outcome", field: "outcome" },
] as const satisfies readonly { name: string; label: string; field: keyof Query }[];
export type Subject = (typeof SUBJECTS)[number];

/** `from` and `to` are days in the reader's time zone. */
export type Filters = Record<Subject["name"] | "type" | "from" | "to", string>;

export const NO_FILTERS = {
  ...Object.fromEntries(SUBJECTS.map(({ name }) => [name, ""])),
  type: "",
  from: "",
  to: "",
} as Filters;

/** Stands in `type` for every type but one. */
export const WITHOUT_CALLS = "-call";

function midnight(day: string, daysLater: number): string | undefined {
  const time = new Date(`${day}T00:00`);
  time.setDate(time.getDate() + daysLater);
  // A year that is still being typed is no bound yet.
  return time.getFullYear() >= 1970 && time.getFullYear() < 9999 ? time.toISOString() : undefined;
}

type Query = Omit<TenantQuery<"GET /audit/export">, "format">;

export function queryOf(filters: Filters): Query {
  return {
    ...Object.fromEntries(SUBJECTS.map(({ name, field }) => [field, filters[name]])),
    ...(filters.type === WITHOUT_CALLS ? { without_calls: "true" } : { type: filters.type }),
    since: midnight(filters.from, 0),
    until: midnight(filters.to, 1),
  };
}
