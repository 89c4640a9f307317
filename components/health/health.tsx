import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { useTenant } from "@/components/api/tenant";
import { PageButton } from "@/components/shell/page-link";
import { Badge } from "@/components/ui/badge";
import { Notice } from "@/components/ui/notice";
import { VisibleText } from "@/components/ui/visible-text";
import type { Trouble } from "@/lib/bindings/trouble";

const LABELS: Record<Trouble["code"], string> = {
  disabled: "Disabled",
  connection_disabled: "Connection disabled",
  app_disabled: "App disabled",
  connection_removed: "Connection removed",
  app_removed: "App removed",
  needs_authorization: "Needs authorization",
  no_credential: "No credential",
  credential_refused: "Credential refused",
  unreadable_secret: "Credential unreadable",
  bad_settings: "Settings do not fit",
  tools_paused: "Tools paused",
  awaits_tools: "Not finished",
  unassigned: "Unassigned",
  wrong_customer: "Wrong customer",
  wrong_app: "Another App",
  missing_value: "Value missing",
  no_access: "No access",
  not_admitted: "Not admitted",
  awaits_sign_in: "Must sign in",
  expired: "Expired",
  lapsed_rule: "Rule lapsed",
  idle_name: "Matches nothing",
};

const CURES: Readonly<Record<string, string>> = {
  connections: "Open the Connection",
  apps: "Open the App",
  connect: "Finish connecting",
  agents: "Open the agent",
  bindings: "Open Bindings",
  members: "Open the member",
  customers: "Open the customer",
  policies: "Open the Policy",
  rules: "Open Rules",
  roles: "Open Roles",
};

/** Beside a Connection's name in a list of suggestions. */
export function noteOn({ base_url, troubles: [first] }: { base_url: string; troubles: readonly Trouble[] }): string {
  return first ? `${LABELS[first.code]} · ${base_url}` : base_url;
}

type Props = { troubles: readonly Trouble[] };

/** The first trouble in a word or two. Nothing where there is none. */
export function TroubleBadge({ troubles: [first, ...more] }: Props): ReactNode {
  if (!first) return null;
  return (
    <Badge tone={first.code === "disabled" ? "neutral" : "warning"} title={first.detail}>
      {LABELS[first.code]}
      {more.length > 0 && ` +${more.length}`}
    </Badge>
  );
}

/** For a row of a list, which holds its own cure. */
export function TroubleLines({ troubles }: Props): ReactNode {
  return troubles.map(({ detail }) => (
    <p key={detail} className="wrap-anywhere py-0.5 text-warning text-xs">
      <VisibleText text={detail} />
    </p>
  ));
}

export function HealthBadge({ troubles }: Props): ReactNode {
  if (troubles.length > 0) return <TroubleBadge troubles={troubles} />;
  return (
    <Badge tone="success" title="Nothing is known to be wrong.">
      Ready
    </Badge>
  );
}

/** Leads to the page that holds the cure, unless that is this one. */
export function CureButton({ trouble: { page } }: { trouble: Trouble }): ReactNode {
  const isHere = usePathname() === useTenant().base + page;
  if (isHere) return null;
  return (
    <PageButton size="sm" to={page}>
      {CURES[page.split(/[/?]/)[1] ?? ""]}
    </PageButton>
  );
}

export function TroubleNotices({ troubles }: Props): ReactNode {
  return troubles.map((trouble) => (
    <Notice key={trouble.detail} tone="warning" action={<CureButton trouble={trouble} />}>
      <VisibleText text={trouble.detail} />
    </Notice>
  ));
}
