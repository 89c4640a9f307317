import type { App } from "@/lib/contract/catalog";
import type { Contract } from "@/lib/contract/schema/contract";
import { buildApp } from "./build-app";
import { restrictionsOf } from "./restrictions";

/**
 * The App of a pinned revision, which requires and hides all that either revision does. A pin fixes what is called;
 * it does not keep alive an access that the App has since taken away.
 */
export function tightenApp(pinned: Contract, current: Contract): App {
  const navigation = current.navigation?.permission ? current.navigation : pinned.navigation;
  return buildApp(
    { ...pinned, navigation, who_am_i: current.who_am_i ?? pinned.who_am_i },
    restrictionsOf([pinned, current]),
  );
}
