import type { LinkPreview } from "@/lib/connect-links/open-link";

/** What a tab remembers while its person is away at the App. Another tab, or another tenant's address, finds nothing. */
export type UnderWay = { token: string; link: LinkPreview };

function keyOf(slug: string): string {
  return `countersign.connect-link.${slug}`;
}

export function remember(underWay: UnderWay): void {
  sessionStorage.setItem(keyOf(underWay.link.tenant.slug), JSON.stringify(underWay));
}

export function recall(slug: string): UnderWay | null {
  return JSON.parse(sessionStorage.getItem(keyOf(slug)) ?? "null");
}

export function forget(slug: string): void {
  sessionStorage.removeItem(keyOf(slug));
}
