import type { ReactNode } from "react";
import { Badge, type Tone } from "@/components/ui/badge";
import { Card, CardHeader } from "@/components/ui/card";
import { Checkbox } from "@/components/ui/field";
import { humanize } from "@/components/ui/format";
import { VisibleText } from "@/components/ui/visible-text";
import { TOOL_KEY } from "@/lib/contract/catalog";
import { type Correction, describeCorrected } from "@/lib/importer/correction";
import type { Trial } from "@/lib/importer/trial/trial";

const OUTCOMES: Record<Trial["results"][number]["outcome"], [string, Tone]> = {
  read: ["Read", "success"],
  empty: ["No records", "neutral"],
  failed: ["Failed", "danger"],
  skipped: ["Not tested", "neutral"],
};

type Props = { trial: Trial; declined: readonly Correction[]; onChange: (declined: Correction[]) => void };

export function TrialResults({ trial, declined, onChange }: Props): ReactNode {
  return (
    <Card>
      <CardHeader
        title="Test read"
        description="What reading real records showed, with any suggested corrections to the Contract."
      />
      <ul aria-label="Test results" className="wrap-anywhere divide-y">
        {trial.credential && <li className="px-4 py-2">{describeCorrected(trial.credential)}</li>}
        {trial.results.map(({ resource, outcome, message, records, corrections }) => (
          <li key={resource} className="px-4 py-2">
            <div className="flex items-center justify-between gap-3">
              <span className="font-medium">{resource === TOOL_KEY ? "Tools" : humanize(resource)}</span>
              <Badge tone={OUTCOMES[outcome][1]}>{OUTCOMES[outcome][0]}</Badge>
            </div>
            <p className="text-muted">
              <VisibleText text={message ?? records.map(({ id, label }) => label ?? id).join(" · ")} />
            </p>
            {corrections.map((correction) => (
              <Checkbox
                key={correction.message}
                className="flex"
                label={<VisibleText text={correction.message} />}
                checked={!declined.includes(correction)}
                onChange={({ target }) =>
                  onChange(target.checked ? declined.filter((each) => each !== correction) : [...declined, correction])
                }
              />
            ))}
          </li>
        ))}
      </ul>
    </Card>
  );
}
