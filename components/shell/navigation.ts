import * as icons from "lucide-react";
import type { Permission } from "@/lib/access/permissions";
import type { NavigationItem } from "./navigation-item";

/** The sidebar and the command palette, in order. */
export const NAVIGATION: readonly NavigationItem[] = [
  { section: "Review", label: "Queue", path: "/plans", icon: icons.Inbox, count: "awaiting" },
  { section: "Review", label: "Needs attention", path: "/attention", icon: icons.TriangleAlert, count: "attention" },
  {
    section: "Review",
    label: "Overview",
    path: "/overview",
    icon: icons.ChartColumn,
    permission: ["plans.read", "audit.read", "config.apply"],
  },
  {
    section: "Connect",
    label: "Catalog",
    path: "/catalog",
    covers: ["/apps", "/connect"],
    icon: icons.Library,
    permission: "catalog.read",
  },
  {
    section: "Connect",
    label: "Playground",
    path: "/playground",
    icon: icons.SquareTerminal,
    permission: "catalog.read",
  },
  { section: "Connect", label: "Connections", path: "/connections", icon: icons.Plug, permission: "config.apply" },
  { section: "Connect", label: "Agents", path: "/agents", icon: icons.Bot },
  { section: "Connect", label: "Bindings", path: "/bindings", icon: icons.Link2, permission: "config.apply" },
  { section: "Connect", label: "Runs", path: "/runs", icon: icons.Activity, permission: "audit.read" },
  { section: "Govern", label: "Rules", path: "/rules", icon: icons.Scale, permission: "config.apply" },
  { section: "Govern", label: "Policies", path: "/policies", icon: icons.ShieldCheck, permission: "config.apply" },
  { section: "Govern", label: "Members", path: "/members", icon: icons.Users, permission: "members.manage" },
  { section: "Govern", label: "Roles", path: "/roles", icon: icons.IdCard, permission: "members.manage" },
  { section: "Govern", label: "Customers", path: "/customers", icon: icons.Building2, permission: "config.apply" },
  { section: "Govern", label: "Notifications", path: "/notifications", icon: icons.Bell, permission: "config.apply" },
  { section: "Govern", label: "Slack", path: "/slack", icon: icons.MessageSquare },
  { section: "Govern", label: "Retention", path: "/retention", icon: icons.Eraser, permission: "config.apply" },
  { section: "Govern", label: "Audit log", path: "/audit", icon: icons.ScrollText, permission: "audit.read" },
  {
    section: "Govern",
    label: "Configuration",
    path: "/configuration",
    icon: icons.FileCog,
    permission: ["config.apply", "members.manage"],
  },
  { section: "Govern", label: "Tokens", path: "/tokens", icon: icons.KeyRound },
];

/** What a member lacks to open a page, in words, or null. `page` is under the tenant's base path. */
export function lackingToOpen(page: string, can: (permission: Permission) => boolean): string | null {
  const [path = "", query] = page.split("?");
  const top = `/${path.split("/")[1]}`;
  if (top === "/connect") {
    // A new App comes with a role.
    const needed: Permission[] = new URLSearchParams(query).has("app")
      ? ["config.apply", "catalog.read"]
      : ["config.apply", "members.manage"];
    return needed.every(can) ? null : needed.join(" and ");
  }
  const anyOf = [NAVIGATION.find((item) => item.path === top || item.covers?.includes(top))?.permission ?? []].flat();
  return anyOf.length === 0 || anyOf.some(can) ? null : anyOf.join(" or ");
}
