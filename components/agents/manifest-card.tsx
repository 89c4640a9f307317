import type { ReactNode } from "react";
import { useTenant } from "@/components/api/tenant";
import { shortCrn } from "@/components/connections/crn";
import { Muted, NameLink } from "@/components/listing/cells";
import { Card, CardBody } from "@/components/ui/card";
import { Fact, Facts } from "@/components/ui/facts";
import { visible } from "@/components/ui/visible-text";
import type { Manifest } from "@/lib/bindings/manifest";
import { bindingInWords, toolInWords } from "./manifest-words";

export function ManifestCard({
  manifest: { bindings, policies, tools, tools_only },
}: {
  manifest: Manifest;
}): ReactNode {
  const { slug } = useTenant();
  return (
    <Card>
      <CardBody>
        <Facts className="gap-y-4 sm:gap-x-12">
          <Fact name="Bindings">
            {Object.keys(bindings).length === 0 && <Muted>None, so it reaches no App.</Muted>}
            {Object.entries(bindings).map(([name, binding]) => (
              <p key={name}>
                <span className="font-mono text-xs">{name}</span>{" "}
                <Muted>{binding.crn ? "uses the Connection" : "uses a Connection to"}</Muted>{" "}
                <NameLink
                  to={binding.crn ? `/connections/${shortCrn(binding.crn, slug)}` : `/bindings?scope=${binding.scope}`}
                >
                  {bindingInWords(binding, slug)}
                </NameLink>
              </p>
            ))}
          </Fact>
          <Fact name="Policies">
            {policies.length === 0 && <Muted>None, so it may call nothing.</Muted>}
            {[...new Set(policies)].map((name) => (
              <p key={name}>
                <NameLink to={`/policies?search=${name}`}>{name}</NameLink>
              </p>
            ))}
          </Fact>
          <Fact name="Tools">
            {tools.map((tool) => (
              <p key={tool.name} className="mb-1">
                <span className="mr-2 font-mono text-xs">{visible(tool.name)}</span>
                {visible(toolInWords(tool))}
              </p>
            ))}
            <Muted>
              {tools_only ? "Every call must name one of its Tools." : "It can use the gateway's own tools."}
            </Muted>
          </Fact>
        </Facts>
      </CardBody>
    </Card>
  );
}
