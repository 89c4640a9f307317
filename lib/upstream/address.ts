const STDIO = "stdio:";

/** The name in an address of the form `stdio:NAME`. */
export function stdioNameOf(baseUrl: string): string | null {
  return baseUrl.startsWith(STDIO) ? baseUrl.slice(STDIO.length) : null;
}

/** Who receives a credential that is sent to this address. Each stdio server is a party of its own. */
export function originOf(baseUrl: string): string {
  return stdioNameOf(baseUrl) === null ? new URL(baseUrl).origin : baseUrl;
}
