/** "the role hr or owner, or the member for whom the agent acts". Empty where anyone who may decide will do. */
export function approversOf({ roles, principal }: { roles?: string[] | null; principal?: boolean }): string {
  return [roles?.length && `the role ${roles.join(" or ")}`, principal && "the member for whom the agent acts"]
    .filter(Boolean)
    .join(", or ");
}
