import { BookOpen } from "lucide-react";
import type { ReactNode } from "react";
import { Card, CardHeader } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { VisibleText } from "@/components/ui/visible-text";
import type { AppView } from "@/lib/catalog/apps";
import { Code, ResourceLink } from "./marks";

export function Guides({ app }: { app: AppView }): ReactNode {
  if (app.guides.length === 0) {
    return (
      <Card>
        <EmptyState icon={BookOpen} title="No guides">
          Explain work of several steps to agents under “guides” in the Contract.
        </EmptyState>
      </Card>
    );
  }
  return (
    <div className="wrap-anywhere flex flex-col gap-4">
      {app.guides.map(({ key, title, summary, steps }) => (
        <Card key={key}>
          <CardHeader title={title} description={summary} />
          <ol className="list-decimal space-y-1.5 py-3 pr-4 pl-9 marker:text-muted">
            {steps.map(({ text, work_action }, at) => (
              // biome-ignore lint/suspicious/noArrayIndexKey: a step has no identity but its place
              <li key={at}>
                <span className="mr-2">
                  <VisibleText text={text} />
                </span>
                {work_action && (
                  <ResourceLink name={`${app.key}.${work_action}`}>
                    <Code>{work_action}</Code>
                  </ResourceLink>
                )}
              </li>
            ))}
          </ol>
        </Card>
      ))}
    </div>
  );
}
