import { matches } from "@/lib/access/pattern";

export function crnOf(tenantSlug: string, connectionName: string): string {
  return `crn:countersign:${tenantSlug}:service/${connectionName}`;
}

/** The Connection's name, or null when the text is not one of this tenant's CRNs. */
export function connectionNameIn(crn: string, tenantSlug: string): string | null {
  const prefix = crnOf(tenantSlug, "");
  return crn.startsWith(prefix) ? crn.slice(prefix.length) : null;
}

/** No name holds a colon or a slash, so what does is a CRN, or a pattern of them. */
export function isBareName(text: string): boolean {
  return !/[:/]/.test(text);
}

/** The CRN, or the pattern of CRNs, that a Connection's name or a pattern of names stands for. */
export function asCrn(text: string, tenantSlug: string): string {
  return text !== "*" && text !== "" && isBareName(text) ? crnOf(tenantSlug, text) : text;
}

/** The pattern of names that picks the same Connections as a pattern of CRNs. Null if it fits no CRN of this tenant. */
export function namePatternIn(pattern: string, tenantSlug: string): string | null {
  const prefix = crnOf(tenantSlug, "");
  // The prefix ends within a star, of which the last leaves the most to a name, or else at the slash.
  const stars = [...pattern.matchAll(/\*/g)].map(({ index }) => index).reverse();
  const star = stars.find((at) => matches(pattern.slice(0, at + 1), prefix) && isBareName(pattern.slice(at)));
  if (star !== undefined) return pattern.slice(star);
  const cut = pattern.lastIndexOf("/") + 1;
  const rest = pattern.slice(cut);
  return rest !== "" && isBareName(rest) && matches(pattern.slice(0, cut), prefix) ? rest : null;
}
