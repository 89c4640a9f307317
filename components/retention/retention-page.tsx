"use client";

import type { ReactNode } from "react";
import { useTenant } from "@/components/api/tenant";
import { useApi } from "@/components/api/use-api";
import { useDialogs } from "@/components/listing/use-dialogs";
import { Button } from "@/components/ui/button";
import { Card, CardBody, CardHeader } from "@/components/ui/card";
import { Page, PageHeader } from "@/components/ui/page-header";
import { QueryState } from "@/components/ui/query-state";
import { EraseForm } from "./erase-form";
import { periodInWords, RetentionDialog } from "./retention-dialog";

export function RetentionPage(): ReactNode {
  const query = useApi(useTenant().api("GET /retention"));
  const [dialog, open] = useDialogs();
  return (
    <Page>
      <PageHeader
        title="Retention"
        description="Plans keep the values of your records, for review and for Undo. Erasing them changes nothing in an App."
      />
      <QueryState query={query}>
        {(retention) => (
          <>
            <Card>
              <CardHeader
                title="How long Plans keep values"
                actions={
                  <Button onClick={() => open((onClose) => <RetentionDialog opened={retention} onClose={onClose} />)}>
                    Change
                  </Button>
                }
              />
              <CardBody className="flex flex-col gap-1">
                <p className="font-medium">{periodInWords(retention.plan_values_days)}</p>
                <p className="max-w-3xl text-muted">
                  A Plan without its values still shows who proposed and who decided it, the ids of its records, the
                  names of the fields and how each Step ended. It cannot be undone or proposed again. A Plan with an
                  unknown Step keeps everything until that is settled.
                </p>
              </CardBody>
            </Card>
            <EraseForm />
          </>
        )}
      </QueryState>
      {dialog}
    </Page>
  );
}
