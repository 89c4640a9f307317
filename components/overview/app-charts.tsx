import { Activity } from "lucide-react";
import type { ReactNode } from "react";
import { Card, CardHeader } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { formatNumber, humanize } from "@/components/ui/format";
import type { AppOverview, Series } from "@/lib/audit/overview";
import { BarChart, sum } from "./bar-chart";
import { labelOf, type Period } from "./period";

type Props = { title: string; series: Series; period: Period; good: string; goodLabel: string };

function Outcomes({ title, series, period, good, goodLabel }: Props): ReactNode {
  // A Step that is skipped was never tried.
  const isError = (outcome: string): boolean => outcome !== good && outcome !== "skipped";
  const errors = [...new Set(series.flatMap(({ counts }) => Object.keys(counts)))].filter(isError);
  const bars = series.map(({ at, counts }) => ({
    label: labelOf(period, at),
    values: [counts[good] ?? 0, sum(errors.map((error) => counts[error] ?? 0))],
  }));
  const kinds = errors
    .map((error) => ({ error, count: sum(series.map(({ counts }) => counts[error] ?? 0)) }))
    .sort((a, b) => b.count - a.count);
  return (
    <div className="flex min-w-0 flex-col gap-3">
      <h4 className="text-muted text-xs">{title}</h4>
      <BarChart
        low
        caption={title}
        bars={bars}
        layers={[
          { label: goodLabel, colour: "bg-primary" },
          { label: "Errors", colour: "bg-[#e5484d]" },
        ]}
      />
      {kinds.length > 0 && (
        <p className="-mt-2 text-muted text-xs">
          {kinds.map(({ error, count }) => `${humanize(error)} ${formatNumber(count)}`).join(" · ")}
        </p>
      )}
    </div>
  );
}

export function AppCharts({ overview: { apps }, period }: { overview: AppOverview; period: Period }): ReactNode {
  return (
    <Card>
      <CardHeader title="Calls and errors by App" />
      {apps.length === 0 && (
        <EmptyState icon={Activity} title="No calls in this period">
          Connect an agent and ask it to read a record, or choose a longer period.
        </EmptyState>
      )}
      <div className="divide-y">
        {apps.map(({ app, calls, steps }) => (
          <section key={app} className="grid gap-x-8 gap-y-3 p-4 md:grid-cols-2">
            <h3 className="font-medium md:col-span-2">{app}</h3>
            <Outcomes title="Agents' calls" series={calls} period={period} good="ok" goodLabel="Answered" />
            <Outcomes title="Approved writes" series={steps} period={period} good="succeeded" goodLabel="Succeeded" />
          </section>
        ))}
      </div>
    </Card>
  );
}
