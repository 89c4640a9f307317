import { Problem } from "@/lib/platform/errors";
import { isLoopbackUrl } from "@/lib/platform/loopback";
import type { HttpRequest } from "./message";

/** On a developer's machine, localhost and 127.0.0.1 are the same server. */
function isOwnOrigin(origin: string, publicUrl: string): boolean {
  if (origin === publicUrl) return true;
  if (!URL.canParse(origin) || !isLoopbackUrl(publicUrl)) return false;
  const [theirs, ours] = [new URL(origin), new URL(publicUrl)];
  return (
    ["localhost", "127.0.0.1", "[::1]"].includes(theirs.hostname) &&
    theirs.port === ours.port &&
    theirs.protocol === ours.protocol
  );
}

/** The server's origin as the client spelt it. OAuth clients refuse metadata that names any other. */
export function originOf({ headers }: HttpRequest, publicUrl: string): string {
  const asked = `${new URL(publicUrl).protocol}//${headers.host}`;
  return isOwnOrigin(asked, publicUrl) ? new URL(asked).origin : publicUrl;
}

function foreign(publicUrl: string): Problem {
  const cure = `Open the console at ${publicUrl}, or have the operator set COUNTERSIGN_URL to the address in use.`;
  return new Problem("forbidden", `This request did not come from the console's own origin. ${cure}`);
}

export function refuseForeignOrigin({ headers }: HttpRequest, publicUrl: string): void {
  if (headers.origin !== undefined && !isOwnOrigin(headers.origin, publicUrl)) throw foreign(publicUrl);
}

/** A browser adds its cookie to requests from any site, so one that changes something must show where it came from. */
export function requireOwnOrigin(request: HttpRequest, publicUrl: string): void {
  refuseForeignOrigin(request, publicUrl);
  const { origin, "sec-fetch-site": site } = request.headers;
  if (request.method !== "GET" && origin === undefined && site !== "same-origin") throw foreign(publicUrl);
}
