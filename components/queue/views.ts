import type { PlanCounts } from "@/components/shell/navigation-item";

type View = {
  key: string;
  label: string;
  query: { approval?: string; status?: string };
  count?: keyof PlanCounts;
  empty: readonly [title: string, advice: string];
};

export const VIEWS = [
  {
    key: "awaiting",
    label: "Awaiting",
    query: { approval: "awaiting" },
    count: "awaiting",
    empty: [
      "Nothing to review",
      "When an agent proposes a write, it appears here. Connect an agent and ask it to change a record.",
    ],
  },
  {
    key: "running",
    label: "Running",
    query: { approval: "approved", status: "pending,running" },
    count: "running",
    empty: ["Nothing is running", "Approve a Plan, and it stays here until its last Step has ended."],
  },
  {
    key: "ended",
    label: "Ended",
    query: { status: "completed,failed,partial" },
    empty: ["No Plan has ended", "Plans come here once they have run, or were rejected, cancelled or left to expire."],
  },
  {
    key: "all",
    label: "All",
    query: {},
    empty: ["No Plans yet", "Connect an agent and ask it to change a record."],
  },
] as const satisfies readonly View[];

export function viewOf(key: string): View {
  return VIEWS.find((view) => view.key === key) ?? VIEWS[0];
}

export const OUTCOMES: Readonly<Record<string, View["query"]>> = {
  completed: { status: "completed" },
  partial: { status: "partial" },
  failed: { approval: "approved", status: "failed" },
  rejected: { approval: "rejected" },
  expired: { approval: "expired" },
  cancelled: { approval: "cancelled" },
};

export const NO_FILTERS = { search: "", agent: "", principal: "", customer: "", outcome: "" };
export type Filters = typeof NO_FILTERS;
