import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useTenant } from "@/components/api/tenant";
import { Aside } from "@/components/diff/value";
import { CodeBlock } from "@/components/ui/code-block";
import { QueryState } from "@/components/ui/query-state";
import type { Review, ReviewStep } from "@/lib/plans/views/schemas";

export type Part = "request" | "result";

/** A Step's raw request or its result, which the page loads only when it is asked for. */
export function StepPayload({ plan, step, part }: { plan: Review; step: ReviewStep; part: Part }): ReactNode {
  const endpoint = useTenant().api("GET /plans/{id}/steps/{index}", { id: plan.id, index: step.index });
  const query = useQuery({
    queryKey: [endpoint.url, plan.hash, step.status],
    queryFn: () => endpoint.send(),
    gcTime: 0,
  });
  return (
    <QueryState query={query}>
      {({ request, result, result_cut, values_erased }) => {
        if (values_erased) return <Aside>It has been erased.</Aside>;
        if (part === "request") {
          if (!request) return <Aside>It holds a field that is now hidden.</Aside>;
          return <CodeBlock code={`${request.method} ${request.path}${request.body ? `\n\n${request.body}` : ""}`} />;
        }
        if (result === null) return <Aside>There is no result that you may see.</Aside>;
        return (
          <>
            {result_cut && <Aside>{result_cut}</Aside>}
            <CodeBlock code={JSON.stringify(result, null, 2)} />
          </>
        );
      }}
    </QueryState>
  );
}
