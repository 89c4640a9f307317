export function crnOf(tenantSlug: string, connectionName: string): string {
  return `crn:countersign:${tenantSlug}:service/${connectionName}`;
}

/** The Connection's name, or null when the text is not one of this tenant's CRNs. */
export function connectionNameIn(crn: string, tenantSlug: string): string | null {
  const prefix = crnOf(tenantSlug, "");
  return crn.startsWith(prefix) ? crn.slice(prefix.length) : null;
}
