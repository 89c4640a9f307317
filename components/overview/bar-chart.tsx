import type { ReactNode } from "react";
import { cn } from "@/components/ui/cn";
import { formatNumber } from "@/components/ui/format";

export type Layer = { label: string; colour: string };
/** `values` has one number for each layer. */
export type Bar = { label: string; values: readonly number[] };

type Props = { caption: string; layers: readonly Layer[]; bars: readonly Bar[]; low?: boolean };

const MOST_LABELLED = 8;

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/** A round number that halves into a whole one. */
function ceilingOf(highest: number): number {
  const unit = Math.max(2, 10 ** Math.floor(Math.log10(Math.max(1, highest))));
  return Math.max(1, Math.ceil(highest / unit)) * unit;
}

/** Stacked bars. Screen readers get the same numbers as a table. */
export function BarChart({ caption, layers, bars, low }: Props): ReactNode {
  const ceiling = ceilingOf(Math.max(...bars.map((bar) => sum(bar.values))));
  const labelled = bars.length <= MOST_LABELLED ? bars : [0, bars.length >> 1, -1].flatMap((at) => bars.at(at) ?? []);
  return (
    <figure className="relative flex min-w-0 flex-col gap-3">
      <div
        aria-hidden
        className="grid grid-cols-[auto_minmax(0,1fr)] gap-x-2 gap-y-1.5 text-[11px] text-muted tabular-nums leading-3"
      >
        <div className="-my-1.5 flex flex-col justify-between text-right">
          {[ceiling, ceiling / 2, 0].map((mark) => (
            <span key={mark}>{formatNumber(mark)}</span>
          ))}
        </div>
        <div
          className={cn(
            "relative flex border-y before:absolute before:inset-x-0 before:top-1/2 before:border-line before:border-t",
            low ? "h-20" : "h-44",
          )}
        >
          {bars.map(({ label, values }, position) => (
            <div
              // biome-ignore lint/suspicious/noArrayIndexKey: an hour's name comes twice when the clocks go back
              key={position}
              title={[
                label,
                ...layers.flatMap((layer, at) => (values[at] ? `${layer.label}: ${formatNumber(values[at])}` : [])),
              ].join("\n")}
              className="relative flex min-w-0 flex-1 flex-col-reverse items-center hover:bg-hover/60"
            >
              {layers.map(({ label: name, colour }, at) =>
                values[at] ? (
                  <div
                    key={name}
                    className={cn("min-h-0.5 w-3/4 max-w-12 last:rounded-t-sm", colour)}
                    style={{ height: `${(100 * values[at]) / ceiling}%` }}
                  />
                ) : null,
              )}
            </div>
          ))}
        </div>
        <div className={cn("col-start-2 flex justify-between", labelled === bars && "text-center *:min-w-0 *:flex-1")}>
          {labelled.map(({ label }) => (
            <span key={label}>{label}</span>
          ))}
        </div>
      </div>
      <ul className="flex flex-wrap gap-x-4 gap-y-1 text-xs">
        {layers.map(({ label, colour }, at) => (
          <li key={label} className="flex items-center gap-1.5">
            <span className={cn("size-2 rounded-xs", colour)} />
            <span className="text-muted">{label}</span> {formatNumber(sum(bars.map((bar) => bar.values[at] ?? 0)))}
          </li>
        ))}
      </ul>
      <div className="sr-only">
        <table>
          <caption>{caption}</caption>
          <tbody>
            {bars
              .filter((bar) => sum(bar.values) > 0)
              .map(({ label, values }) => (
                <tr key={label}>
                  <th scope="row">{label}</th>
                  {layers.map((layer, at) => (
                    <td key={layer.label}>{`${layer.label}: ${values[at]}`}</td>
                  ))}
                </tr>
              ))}
          </tbody>
        </table>
      </div>
    </figure>
  );
}
