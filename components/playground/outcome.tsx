import type { UseMutationResult } from "@tanstack/react-query";
import { SquareTerminal } from "lucide-react";
import type { ReactNode } from "react";
import { useTenant } from "@/components/api/tenant";
import { Badge } from "@/components/ui/badge";
import { Button, ButtonLink } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code-block";
import { EmptyState } from "@/components/ui/empty-state";
import { FormError, Notice } from "@/components/ui/notice";
import { Tab, TabList, TabPanel, Tabs } from "@/components/ui/tabs";
import { isObject, type Json } from "@/lib/platform/json";
import { codeFor, curlFor, pretty } from "./snippets";
import type { Answer } from "./use-tools";

type Call = UseMutationResult<Answer, Error, Json>;

function AnswerView({ call }: { call: Call }): ReactNode {
  const { base } = useTenant();
  const { data, variables } = call;
  if (call.error) return <FormError error={call.error} />;
  if (!data) {
    return (
      <EmptyState icon={SquareTerminal} title={call.isPending ? "Calling…" : "No call yet"}>
        The answer appears here, as the agent would get it.
      </EmptyState>
    );
  }
  const { status, ms, body, problem } = data;
  const { plan, next_cursor: cursor } = body;
  return (
    <div className="flex flex-col gap-3">
      <div className="flex h-7 items-center gap-2">
        <Badge role="status" tone={problem ? "danger" : "success"}>
          {status} {problem?.code ?? "OK"}
        </Badge>
        <span className="mr-auto text-muted">{ms} ms</span>
        {cursor && isObject(variables) && (
          <Button size="sm" onClick={() => call.mutate({ ...variables, cursor })}>
            Next page
          </Button>
        )}
      </div>
      {problem && <Notice tone="danger">{problem.detail}</Notice>}
      {isObject(plan) && (
        <Notice
          tone="accent"
          action={
            <ButtonLink size="sm" href={`${base}/plans/${plan.id}`}>
              Open the Plan
            </ButtonLink>
          }
        >
          {plan.approval === "awaiting"
            ? "This Plan waits in the queue. Nothing has been sent."
            : `This Plan is ${plan.approval}.`}
        </Notice>
      )}
      <CodeBlock code={pretty(body)} copyLabel="Copy the answer" className="[&>pre]:max-h-[60dvh]" />
    </div>
  );
}

/** The answer to the last call, and the call that the form now holds as a command and as code. */
export function Outcome({ tool, args, call }: { tool: string; args: Json; call: Call }): ReactNode {
  const snippets = { curl: curlFor(location.origin, tool, args), SDK: codeFor(location.origin, tool, args) };
  return (
    <Tabs key={call.submittedAt} defaultValue="answer" className="min-w-0 lg:sticky lg:top-4">
      <TabList aria-label="The call">
        <Tab value="answer">Answer</Tab>
        <Tab value="curl">curl</Tab>
        <Tab value="SDK">SDK</Tab>
      </TabList>
      <TabPanel value="answer">
        <AnswerView call={call} />
      </TabPanel>
      {Object.entries(snippets).map(([name, code]) => (
        <TabPanel key={name} value={name}>
          <CodeBlock code={code} copyLabel={`Copy the ${name} call`} />
          <p className="mt-2 text-muted">It needs a token of this agent. Issue one on the agent’s page.</p>
        </TabPanel>
      ))}
    </Tabs>
  );
}
