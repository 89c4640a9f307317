"use client";

import { Download } from "lucide-react";
import type { ReactNode } from "react";
import { useTenant } from "@/components/api/tenant";
import { buttonClass } from "@/components/ui/button";
import { Card, CardBody, CardHeader } from "@/components/ui/card";
import { CodeBlock } from "@/components/ui/code-block";
import { Page, PageHeader } from "@/components/ui/page-header";
import { ApplyCard } from "./apply-card";

const FORMATS = ["yaml", "json"] as const;

export function ConfigurationPage(): ReactNode {
  const { api, slug, can } = useTenant();
  const flags = `--url ${location.origin} --tenant ${slug}`;
  const left = can("members.manage") ? "secrets" : "secrets, members and roles";
  return (
    <Page>
      <PageHeader
        title="Configuration"
        description="All that the other pages set, as one file to review or keep under version control."
      />
      <Card>
        <CardHeader
          title="Export"
          description={`Everything but ${left}. Applying it again changes nothing.`}
          actions={
            can("config.apply") &&
            FORMATS.map((format) => (
              <a key={format} download href={api("GET /configuration", { format }).url} className={buttonClass({})}>
                <Download />
                Download {format.toUpperCase()}
              </a>
            ))
          }
        />
        <CardBody>
          <CodeBlock
            copyLabel="Copy the commands"
            code={`countersign export ${flags} > countersign.yaml\ncountersign apply countersign.yaml ${flags} --dry-run`}
          />
        </CardBody>
      </Card>
      <ApplyCard />
    </Page>
  );
}
