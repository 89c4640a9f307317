import { LRUCache } from "lru-cache";
import type { Call } from "@/lib/connectors/connector";
import type { WhoAmI } from "@/lib/contract/catalog";
import { textOf, valueAt } from "@/lib/contract/values";
import { quote } from "@/lib/platform/choices";
import { Problem } from "@/lib/platform/errors";
import { own } from "@/lib/platform/json";
import { isSuccess } from "@/lib/upstream/messages";
import type { Endpoint, Upstream } from "@/lib/upstream/upstream";
import { problemOf } from "./problem";

/** Checks that have passed or are under way. Reads share one for a minute, and a write always makes its own. */
const checks = new LRUCache<string, Promise<void>>({ max: 10_000, ttl: 60_000 });

async function ask(
  upstream: Upstream,
  endpoint: Endpoint,
  call: Call,
  { path, at, header }: WhoAmI,
  meant: string,
): Promise<void> {
  const answer = await upstream.read(endpoint, { method: "GET", path, query: [], body: null });
  // A 404 here must not pass for the absence of the record that the call is about.
  if (!isSuccess(answer) && answer.status !== 404) throw problemOf(call, answer);
  const acting = isSuccess(answer) ? textOf(valueAt(answer.body, at)) : null;
  if (acting?.toLowerCase() === meant.toLowerCase()) return;
  const detail =
    acting === null
      ? `The App did not say at ${path} whom it acts for, so the call was not made. An owner must check who_am_i in the Contract.`
      : `The App ignores the header ${header}: it would act for someone other than ${quote(meant)}, so the call was not made. An owner must give the Connection a credential that may act for others.`;
  throw new Problem("forbidden", detail);
}

/** An App may ignore the header that names the person, and act with the rights of the credential's owner. */
export async function requireIdentity(
  upstream: Upstream,
  endpoint: Endpoint,
  whoAmI: WhoAmI,
  call: Call,
  { fresh }: { fresh: boolean },
): Promise<void> {
  const meant = own(endpoint.headers, whoAmI.header.toLowerCase());
  if (meant === undefined) return;
  const key = JSON.stringify([endpoint.id, endpoint.baseUrl, endpoint.sealedSecret, endpoint.headers, whoAmI]);
  const known = fresh ? undefined : checks.get(key);
  if (known) return known;
  const check = ask(upstream, endpoint, call, whoAmI, meant);
  checks.set(key, check);
  check.catch(() => checks.delete(key));
  return check;
}
