import type { ReactNode } from "react";
import { useTenant } from "@/components/api/tenant";
import { useApi } from "@/components/api/use-api";
import { CodeBlock } from "@/components/ui/code-block";
import { formatTime } from "@/components/ui/format";
import { QueryState } from "@/components/ui/query-state";
import type { AttentionStep } from "@/lib/plans/views/attention";
import type { AttemptView } from "@/lib/plans/views/evidence";
import { paramsOf } from "./concerns";

const OUTCOMES = {
  accepted: "Accepted",
  refused: "Refused",
  never_left: "Not sent",
  pending: "Queued by the App",
  ambiguous: "May have arrived",
};

function answerOf({ status, result, error }: AttemptView): string {
  if (error) return error;
  return status === null ? "No answer was stored." : `${status}\n\n${JSON.stringify(result, null, 2)}`;
}

function Attempt({ attempt }: { attempt: AttemptView }): ReactNode {
  const { number, outcome, status, started_at, request } = attempt;
  return (
    <details>
      <summary className="w-fit">
        Attempt {number}: {outcome ? OUTCOMES[outcome] : "No result stored, may have arrived"}
        {status !== null && ` (${status})`}
        <span className="text-muted"> · {formatTime(started_at)}</span>
      </summary>
      <div className="mt-2 mb-1 grid gap-3 lg:grid-cols-2">
        <div className="min-w-0">
          <p className="mb-1 text-muted text-xs">Request, without credentials</p>
          <CodeBlock
            code={
              request
                ? `${request.method} ${request.path}\n\n${request.body ?? ""}`.trim()
                : "It holds a field that is now hidden."
            }
          />
        </div>
        <div className="min-w-0">
          <p className="mb-1 text-muted text-xs">Answer</p>
          <CodeBlock code={answerOf(attempt)} />
        </div>
      </div>
    </details>
  );
}

export function Attempts({ step }: { step: AttentionStep }): ReactNode {
  const query = useApi(useTenant().api("GET /plans/{id}/steps/{index}/attempts", paramsOf(step)));
  return (
    <section className="flex flex-col gap-1.5">
      <h2 className="font-medium">Attempts</h2>
      <QueryState query={query}>
        {({ attempts }) =>
          attempts.length === 0 ? (
            <p className="text-muted">None is on record.</p>
          ) : (
            attempts.map((attempt) => <Attempt key={attempt.number} attempt={attempt} />)
          )
        }
      </QueryState>
    </section>
  );
}
