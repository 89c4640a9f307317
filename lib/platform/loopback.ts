import ipaddr from "ipaddr.js";

export function isLoopbackUrl(url: string | URL): boolean {
  const host = new URL(url).hostname.replace(/^\[|\]$/g, "");
  return host === "localhost" || (ipaddr.isValid(host) && ipaddr.process(host).range() === "loopback");
}
