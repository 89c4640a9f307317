import type { ReactNode } from "react";
import { Badge, type Tone } from "@/components/ui/badge";
import { Card, CardHeader } from "@/components/ui/card";
import { Checkbox } from "@/components/ui/field";
import { humanize } from "@/components/ui/format";
import { VisibleText } from "@/components/ui/visible-text";
import { TOOL_KEY } from "@/lib/contract/catalog";
import { unique } from "@/lib/contract/values";
import { type Correction, describeCorrected } from "@/lib/importer/correction";
import type { Trial } from "@/lib/importer/trial/trial";

const OUTCOMES: Record<Trial["results"][number]["outcome"], [string, Tone]> = {
  read: ["Read", "success"],
  empty: ["No records", "neutral"],
  failed: ["Failed", "danger"],
  skipped: ["Not tested", "neutral"],
};

type Props = {
  /** Undefined where the last test was of something else, and only its corrections stand. */
  trial: Trial | undefined;
  corrections: readonly Correction[];
  isDeclined: (correction: Correction) => boolean;
  onTick: (correction: Correction, isWanted: boolean) => void;
};

export function TrialResults({ trial, corrections, isDeclined, onTick }: Props): ReactNode {
  const resources = unique([...(trial?.results ?? []), ...corrections].map(({ resource }) => resource));
  if (!trial && resources.length === 0) return null;
  return (
    <Card>
      <CardHeader
        title={trial ? "Test read" : "Corrections from an earlier test"}
        description={
          trial
            ? "What reading real records showed, with any suggested corrections to the Contract."
            : "Those that are ticked are made when you connect."
        }
      />
      <ul aria-label="Test results" className="wrap-anywhere divide-y">
        {trial?.credential && <li className="px-4 py-2">{describeCorrected(trial.credential)}</li>}
        {resources.map((resource) => {
          const result = trial?.results.find((each) => each.resource === resource);
          return (
            <li key={resource} className="px-4 py-2">
              <div className="flex items-center justify-between gap-3">
                <span className="font-medium">{resource === TOOL_KEY ? "Tools" : humanize(resource)}</span>
                {result && <Badge tone={OUTCOMES[result.outcome][1]}>{OUTCOMES[result.outcome][0]}</Badge>}
              </div>
              {result && (
                <p className="text-muted">
                  <VisibleText
                    text={result.message ?? result.records.map(({ id, label }) => label ?? id).join(" · ")}
                  />
                </p>
              )}
              {corrections
                .filter((each) => each.resource === resource)
                .map((correction) => (
                  <Checkbox
                    key={correction.message}
                    className="flex"
                    label={<VisibleText text={correction.message} />}
                    checked={!isDeclined(correction)}
                    onChange={({ target }) => onTick(correction, target.checked)}
                  />
                ))}
            </li>
          );
        })}
      </ul>
    </Card>
  );
}
