import * as icons from "lucide-react";
import type { NavigationItem } from "./navigation-item";

/** The sidebar and the command palette, in order. */
export const NAVIGATION: readonly NavigationItem[] = [
  { section: "Review", label: "Queue", path: "/plans", icon: icons.Inbox, count: "awaiting" },
];
