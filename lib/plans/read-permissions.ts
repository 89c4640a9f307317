import type { Member } from "@/lib/access/member";
import { matches } from "@/lib/access/pattern";
import { holds } from "@/lib/access/permissions";
import { readPermissionsOf } from "@/lib/calls/authorize";
import type { BoundResource } from "@/lib/calls/resolve";
import { TOOL_KEY } from "@/lib/contract/catalog";

/** No Contract's permission has a `*`, so `notes.*` is free to stand for any one permission of that App. */
const ANY_OF_APP = ".*";

export function anyPermissionOf(appKey: string): string {
  return appKey + ANY_OF_APP;
}

/** What it takes to see a Step. An App's own tools belong to no Resource, and so have no read permission. */
export function permissionsToSee({ binding, resource }: Pick<BoundResource, "binding" | "resource">): string[] {
  return resource.key === TOOL_KEY ? [anyPermissionOf(binding.app.key)] : readPermissionsOf(resource);
}

/** A pattern that spans Apps, such as `*.read`, counts if it could name one of this App's tools. */
function holdsAnyOf(member: Member, appKey: string): boolean {
  return member.permissions.some(
    (pattern) =>
      pattern.startsWith(`${appKey}.`) || matches(pattern, `${appKey}.${TOOL_KEY}.${pattern.split(".").at(-1)}`),
  );
}

function appKeyIn(permission: string): string | null {
  return permission.endsWith(ANY_OF_APP) ? permission.slice(0, -ANY_OF_APP.length) : null;
}

export function lackingToSee(member: Member, permissions: readonly string[]): string[] {
  return permissions.filter((permission) => {
    const appKey = appKeyIn(permission);
    return appKey === null ? !holds(member, permission) : !holdsAnyOf(member, appKey);
  });
}

export function describePermissions(permissions: readonly string[]): string {
  const words = permissions.map((each) => (appKeyIn(each) ? `a permission of the App "${appKeyIn(each)}"` : each));
  return words.join(", ");
}
