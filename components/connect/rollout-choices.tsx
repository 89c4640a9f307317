import type { ReactNode } from "react";
import { CheckList } from "@/components/forms/check-list";
import { Badge } from "@/components/ui/badge";
import { Card, CardBody, CardHeader } from "@/components/ui/card";
import { Checkbox } from "@/components/ui/field";
import type { Impact } from "@/lib/catalog/impact";
import type { Rollout } from "./use-rollout";

const MOST_NAMED = 6;
const CHANGES = { gone: "Loses", changed: "Changed for it:", added: "Its Policies allow the new" } as const;

export function some(names: readonly string[]): string {
  const more = names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : "";
  return names.slice(0, MOST_NAMED).join(", ") + more;
}

function toggled(all: readonly string[], these: readonly string[], isOn: boolean): string[] {
  return [...all.filter((each) => !these.includes(each)), ...(isOn ? these : [])];
}

function effectOn({ operations }: Impact["pins"][number]): string {
  const sentences = Object.entries(CHANGES).flatMap(([kind, words]) => {
    const names = operations.filter(({ change }) => change === kind).map(({ name }) => name);
    return names.length > 0 ? `${words} ${some(names)}.` : [];
  });
  return sentences.join(" ") || "Nothing that it may call changes.";
}

type Props = { impact: Impact; rollout: Rollout };

export function DeployChoices({
  impact: { pins },
  rollout: { deploy, choose },
  verb,
}: Props & { verb: string }): ReactNode {
  if (pins.length === 0) return null;
  return (
    <Card>
      <CardHeader
        title="Agents"
        description="Each is compared with the revision that it pins. Its pins of other Apps do not move."
      />
      <ul aria-label="Agents to deploy" className="divide-y">
        {pins.map((pin) => (
          <li key={pin.agent} className="wrap-anywhere px-4 py-2">
            <div className="flex flex-wrap items-center gap-2">
              <Checkbox
                label={`${verb} ${pin.agent}`}
                checked={deploy.includes(pin.agent)}
                onChange={({ target }) => choose({ deploy: toggled(deploy, [pin.agent], target.checked) })}
              />
              {pin.held_back && <Badge tone="warning">On an earlier revision</Badge>}
            </div>
            <p className="pl-6 text-muted">{effectOn(pin)}</p>
          </li>
        ))}
      </ul>
    </Card>
  );
}

export function GrantChoices({ impact: { grantable }, rollout: { grant, choose } }: Props): ReactNode {
  const { resources, policies, roles } = grantable;
  if (resources.length === 0) return null;
  const box = (label: string, names: readonly string[]): ReactNode => (
    <Checkbox
      key={label}
      label={label}
      checked={names.every((name) => grant.operations.includes(name))}
      onChange={({ target }) => choose({ operations: toggled(grant.operations, names, target.checked) })}
    />
  );
  return (
    <Card>
      <CardHeader title="Grant what is new" description="An agent needs both a Policy and a role that allow it." />
      <CardBody className="flex flex-col gap-3">
        {resources.map(({ key, reads, writes }) => (
          <div key={key} className="wrap-anywhere flex flex-wrap gap-x-5">
            {reads.length > 0 && box(`Read ${key}`, reads)}
            {writes.map((name) => box(name, [name]))}
          </div>
        ))}
        {grant.operations.length > 0 && policies.length > 0 && (
          <CheckList
            label="In these Policies"
            hint="On the Connections that each already allows."
            choices={policies}
            values={grant.policies}
            onChange={(names) => choose({ policies: names })}
          />
        )}
        {grant.operations.length > 0 && roles.length > 0 && (
          <CheckList
            label="To these roles"
            hint="For a write, a member also needs agent.data.write."
            choices={roles}
            values={grant.roles}
            onChange={(names) => choose({ roles: names })}
          />
        )}
      </CardBody>
    </Card>
  );
}
