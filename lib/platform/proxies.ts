import ipaddr from "ipaddr.js";
import { isLoopbackUrl } from "./loopback";
import { StartupError } from "./startup-error";

/** The forward proxies through which requests leave, by the scheme of their address. */
export interface ForwardProxies {
  readonly "http:"?: string;
  readonly "https:"?: string;
  /** The entries of NO_PROXY. */
  readonly except: readonly string[];
}

export function readProxies(env: Readonly<Record<string, string | undefined>>): ForwardProxies {
  const read = (name: string): string => (env[name.toLowerCase()] || env[name] || "").trim();
  function address(name: string): string | undefined {
    const url = read(name).includes("://") ? read(name) : `http://${read(name)}`;
    if (read(name) === "" || (URL.canParse(url) && /^(https?|socks5):/i.test(url))) return read(name) ? url : undefined;
    throw new StartupError(`${name}: Must be an address such as http://proxy.example.com:3128`);
  }
  return {
    "http:": address("HTTP_PROXY"),
    "https:": address("HTTPS_PROXY"),
    except: read("NO_PROXY")
      .toLowerCase()
      .split(/[\s,]+/)
      .filter(Boolean),
  };
}

export function destinationOf(origin: string | URL): { host: string; port: number } {
  const url = new URL(origin);
  return {
    host: url.hostname.replace(/^\[|\]$/g, ""),
    port: Number(url.port || (url.protocol === "https:" ? 443 : 80)),
  };
}

/** An entry is `*`, a CIDR, or a host or a domain with or without a port. */
function covers(entry: string, { host, port }: ReturnType<typeof destinationOf>): boolean {
  if (entry === "*" || entry === host) return true;
  if (ipaddr.isValidCIDR(entry)) {
    const range = ipaddr.parseCIDR(entry);
    return ipaddr.isValid(host) && ipaddr.process(host).kind() === range[0].kind() && ipaddr.process(host).match(range);
  }
  const [, name = "", only = port] = /^\*?\.?\[?(.*?)\]?(?::(\d+))?$/.exec(entry) ?? [];
  return Number(only) === port && (host === name || host.endsWith(`.${name}`));
}

/** Null where the request goes directly. A proxy on another machine would take a loopback address for its own. */
export function proxyFor(proxies: ForwardProxies, origin: string | URL): string | null {
  const proxy = proxies[new URL(origin).protocol === "https:" ? "https:" : "http:"];
  const to = destinationOf(origin);
  if (!proxy || proxies.except.some((entry) => covers(entry, to))) return null;
  return isLoopbackUrl(origin) && !isLoopbackUrl(proxy) ? null : proxy;
}

/** The code of a request's error where the proxy caused it, so that nobody looks for the fault in the App. */
export function proxyCodeOf({ message, code, syscall }: NodeJS.ErrnoException): string | null {
  const status = /^Proxy .*\((\d{3})\)/.exec(message)?.[1];
  if (status) return `PROXY_${status}`;
  // The only connection that the gateway makes itself is the one to the proxy. With several addresses, no call is named.
  return syscall === "connect" || syscall === "getaddrinfo" || code === "ECONNREFUSED" ? `PROXY_${code}` : null;
}

/** What is wrong with the proxy, if that is what an error's code says. */
export function proxyFault(code: string): string | null {
  const [, cause] = /^PROXY_(.+)/.exec(code) ?? [];
  if (cause === undefined) return null;
  if (cause === "401" || cause === "407")
    return "The forward proxy wants a sign-in. The operator must put its user and password in HTTPS_PROXY and HTTP_PROXY.";
  return /^\d/.test(cause)
    ? `The forward proxy answered ${cause} and made no tunnel. Check the address, or have the operator allow it at the proxy or list it in NO_PROXY.`
    : `The forward proxy cannot be reached (${cause}). The operator must check HTTPS_PROXY and HTTP_PROXY.`;
}
