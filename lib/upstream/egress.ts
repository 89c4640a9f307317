import ipaddr from "ipaddr.js";
import type { Config } from "@/lib/platform/config";
import { isLoopbackUrl } from "@/lib/platform/loopback";
import { StartupError } from "@/lib/platform/startup-error";

type Range = [ipaddr.IPv4 | ipaddr.IPv6, number];

/** Public addresses are always open. These are the exceptions among the others. */
export interface EgressRules {
  readonly ranges: readonly Range[];
  readonly hosts: readonly string[];
  /** For a server on a developer's own machine: loopback is open, except at this port, its own. */
  readonly loopbackExceptPort: number | null;
}

/** ipaddr.js takes all of IPv6 that has no special range for public, though only this part is in use. */
const GLOBAL_IPV6: Range = ipaddr.parseCIDR("2000::/3");

export function egressRules(config: Pick<Config, "egressAllow" | "publicUrl" | "port">): EgressRules {
  const ranges: Range[] = [];
  const hosts: string[] = [];
  for (const entry of config.egressAllow ?? []) {
    if (ipaddr.isValidCIDR(entry)) ranges.push(ipaddr.parseCIDR(entry));
    else if (ipaddr.isValid(entry))
      ranges.push([ipaddr.process(entry), ipaddr.process(entry).toByteArray().length * 8]);
    else if (/^[\w.-]+$/.test(entry)) hosts.push(entry.toLowerCase());
    else
      throw new StartupError(`COUNTERSIGN_EGRESS_ALLOW: "${entry}" is no CIDR or host. Leave out schemes and ports.`);
  }
  const isLocal = config.egressAllow === null && isLoopbackUrl(config.publicUrl);
  return { ranges, hosts, loopbackExceptPort: isLocal ? config.port : null };
}

/** `address` is what `host` resolved to for this very connection, so that a name cannot change after the check. */
export function mayReach(rules: EgressRules, to: { host: string; address: string; port: number }): boolean {
  const ip = ipaddr.process(to.address);
  const within = (range: Range): boolean => range[0].kind() === ip.kind() && ip.match(range);
  if (ip.range() === "unicast" && (ip.kind() === "ipv4" || within(GLOBAL_IPV6))) return true;
  if (rules.hosts.includes(to.host.toLowerCase()) || rules.ranges.some(within)) return true;
  return ip.range() === "loopback" && rules.loopbackExceptPort !== null && to.port !== rules.loopbackExceptPort;
}
