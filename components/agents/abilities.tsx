import type { ReactNode } from "react";
import { useTenant } from "@/components/api/tenant";
import { useApi } from "@/components/api/use-api";
import { useUrlFilters } from "@/components/api/use-url-filters";
import { faultsUnder } from "@/components/forms/faults";
import { MemberInput } from "@/components/forms/name-inputs";
import { useDraft } from "@/components/forms/use-draft";
import { Chips, Muted, NameLink } from "@/components/listing/cells";
import { Badge, type Tone } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Card, CardHeader } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Field } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { formatNumber, formatPeriod, plural } from "@/components/ui/format";
import { QueryState } from "@/components/ui/query-state";
import { visible } from "@/components/ui/visible-text";
import type { Ability, Reach } from "@/lib/admin/views/abilities";

type Ruling = Ability["rules"][number];

function isCertain({ definition, customers }: Ruling): boolean {
  return definition.when === undefined && customers.length === 0;
}

function mayPass({ rules }: Ability): boolean {
  return rules.some(({ definition }) => definition.outcome === "approve");
}

function outcomeOf({ outcome, approvals = 1 }: Pick<Ruling["definition"], "outcome" | "approvals">): [string, Tone] {
  if (outcome === "review") return [`Needs ${plural(approvals, "approval")}`, "neutral"];
  return outcome === "approve" ? ["Passes without review", "warning"] : ["Rejected", "danger"];
}

function Outcome({ of, children }: { of: Parameters<typeof outcomeOf>[0]; children?: ReactNode }): ReactNode {
  const [words, tone] = outcomeOf(of);
  return (
    <p className="text-muted">
      <Badge tone={tone}>{words}</Badge> {children}
    </p>
  );
}

function Write({ ability: { key, rules } }: { ability: Ability }): ReactNode {
  return (
    <li className="grid gap-x-3 sm:grid-cols-[10rem_minmax(0,1fr)]">
      <span className="font-mono text-xs leading-5">{visible(key)}</span>
      <div className="flex flex-col gap-1">
        {rules.map(({ definition, customers }, at) => {
          const { name, when, budget } = definition;
          return (
            <Outcome key={name} of={definition}>
              {at > 0 && "otherwise, "}by the rule <NameLink to="/rules">{name}</NameLink>
              {customers.length > 0 && `, for ${customers.join(", ")}`}
              {when && (
                <>
                  , if <code className="text-xs">{visible(when)}</code>
                </>
              )}
              {budget && `, up to ${plural(budget.steps, "Step")} in any ${formatPeriod(budget.per_seconds)}`}
            </Outcome>
          );
        })}
        {!rules.some(isCertain) && <Outcome of={{ outcome: "review" }}>{rules.length > 0 && "otherwise"}</Outcome>}
      </div>
    </li>
  );
}

function ReachCard({ reach }: { reach: Reach }): ReactNode {
  const { binding, app, connections, connection_count, resources, closed } = reach;
  const all = resources.flatMap(({ operations }) => operations);
  const writes = all.filter((each) => each.writes);
  const more = connection_count - connections.length;
  const totals = [
    plural(all.length - writes.length, "read"),
    plural(writes.length, "write") +
      (writes.length > 0 ? `, of which ${writes.filter(mayPass).length || "none"} can pass by rule` : ""),
    closed > 0 && `${plural(closed, "operation")} not allowed`,
  ];
  return (
    <Card className="wrap-anywhere">
      <CardHeader
        title={`${binding} uses the Connection${connection_count > 1 ? "s" : ""} ${connections.join(", ")}${more > 0 ? ` and ${formatNumber(more)} more` : ""}`}
        description={totals.filter(Boolean).join(" · ")}
      />
      <ul aria-label={`Resources of ${binding}`} className="divide-y">
        {resources.map(({ key, title, operations }) => {
          const reads = operations.filter((each) => !each.writes);
          return (
            <li key={key} className="grid gap-x-4 gap-y-1.5 px-4 py-2.5 md:grid-cols-[11rem_minmax(0,1fr)]">
              <span>
                <NameLink to={`/apps/${app}/${key}`}>{visible(title)}</NameLink>
              </span>
              <ul className="flex flex-col gap-1.5">
                {reads.length > 0 && (
                  <li>
                    <Muted>Reads</Muted> <Chips values={reads.map((each) => each.key)} />
                  </li>
                )}
                {operations.map((each) => each.writes && <Write key={each.key} ability={each} />)}
              </ul>
            </li>
          );
        })}
      </ul>
    </Card>
  );
}

/** All that an agent may call, and how each write is decided. */
export function Abilities({ agent }: { agent: string }): ReactNode {
  const [asked, ask] = useUrlFilters({ principal: "" });
  const { draft, bind } = useDraft(asked);
  const query = useApi(useTenant().api("GET /agents/{agent}/abilities", { agent, ...asked }));
  const fault = faultsUnder(query.error, "")("principal");
  return (
    <div className="flex flex-col gap-4">
      <Form className="flex-row items-start gap-2" onSubmit={() => ask({ principal: draft.principal.trim() })}>
        <Field
          label="Acting for"
          hint="Empty: the most that it can do, for a member who holds every permission."
          error={fault}
          className="max-w-md flex-1"
        >
          <MemberInput {...bind("principal")} />
        </Field>
        <Button type="submit" className="mt-6.5">
          Show
        </Button>
      </Form>
      {!fault && (
        <QueryState query={query}>
          {({ reaches }) =>
            reaches.length > 0 ? (
              reaches.map((reach) => <ReachCard key={`${reach.binding} ${reach.connections}`} reach={reach} />)
            ) : (
              <Card>
                <EmptyState title="It reaches no Connection">
                  Bind it to one, or assign one on the Bindings page.
                </EmptyState>
              </Card>
            )
          }
        </QueryState>
      )}
    </div>
  );
}
