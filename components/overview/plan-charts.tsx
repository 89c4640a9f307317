import type { ReactNode } from "react";
import { Card, CardBody, CardHeader } from "@/components/ui/card";
import { formatDuration, formatNumber, humanize } from "@/components/ui/format";
import type { PlanOverview } from "@/lib/audit/overview";
import { BarChart, sum } from "./bar-chart";
import { labelOf, type Period } from "./period";

const COLOURS = {
  completed: "bg-primary",
  partial: "bg-[#e2a336]",
  failed: "bg-[#e5484d]",
  rejected: "bg-muted/70",
  expired: "bg-line-strong",
  cancelled: "bg-accent/45",
};

type Waits = PlanOverview["decided_by_members"];

function nameOf({ within_seconds }: Waits[number]): string {
  return within_seconds === null ? "Later" : `< ${formatDuration(within_seconds * 1000)}`;
}

function medianOf(waits: Waits): string {
  const counts = waits.map(({ count }) => count);
  const middle = waits.find((_, at) => 2 * sum(counts.slice(0, at + 1)) >= sum(counts));
  if (!middle || sum(counts) === 0) return "–";
  return middle.within_seconds === null ? "> 24 h" : nameOf(middle);
}

export function PlanCharts({ overview, period }: { overview: PlanOverview; period: Period }): ReactNode {
  const { ended, decided_by_members, decided_by_rules } = overview;
  const bars = ended.map(({ at, counts }) => ({
    label: labelOf(period, at),
    values: Object.keys(COLOURS).map((outcome) => counts[outcome] ?? 0),
  }));
  const figures = {
    "Plans ended": formatNumber(sum(bars.flatMap((bar) => bar.values))),
    "Decided by people": formatNumber(sum(decided_by_members.map(({ count }) => count))),
    "Decided by rules": formatNumber(decided_by_rules),
    "Median time to decision": medianOf(decided_by_members),
  };
  return (
    <>
      <dl className="grid grid-cols-2 gap-4 lg:grid-cols-4">
        {Object.entries(figures).map(([name, figure]) => (
          <Card key={name} className="px-4 py-3">
            <dt className="text-muted text-xs">{name}</dt>
            <dd className="font-semibold text-2xl tabular-nums tracking-tight">{figure}</dd>
          </Card>
        ))}
      </dl>
      <div className="grid gap-4 lg:grid-cols-[3fr_2fr]">
        <Card>
          <CardHeader title="Plans by outcome" />
          <CardBody className="pt-5">
            <BarChart
              caption="Plans by outcome"
              layers={Object.entries(COLOURS).map(([outcome, colour]) => ({ label: humanize(outcome), colour }))}
              bars={bars}
            />
          </CardBody>
        </Card>
        <Card>
          <CardHeader title="Time to decision" />
          <CardBody className="pt-5">
            <BarChart
              caption="Time to decision"
              layers={[{ label: "Plans that people decided", colour: "bg-primary" }]}
              bars={decided_by_members.map((wait) => ({ label: nameOf(wait), values: [wait.count] }))}
            />
          </CardBody>
        </Card>
      </div>
    </>
  );
}
