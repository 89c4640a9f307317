import { LRUCache } from "lru-cache";
import { z } from "zod";
import { Problem } from "@/lib/platform/errors";
import { isLoopbackUrl } from "@/lib/platform/loopback";
import { checkInput } from "@/lib/platform/parse-input";
import { text } from "@/lib/platform/schemas";
import type { Services } from "@/lib/services";
import { redirectUriSchema } from "./redirects";

export const GRANT_TYPES = ["authorization_code", "refresh_token"];

/** All that is used of a client's metadata. Every client is public: PKCE does the work of a secret. */
export const clientSchema = z.object({
  client_name: text(200).trim().optional(),
  redirect_uris: z
    .array(redirectUriSchema)
    .min(1, "Give at least one.")
    .refine((uris) => uris.join(" ").length <= 2_000, "Must have at most 2,000 characters in all."),
});
export type ClientMetadata = z.output<typeof clientSchema>;

/** `host` is the site that publishes the metadata. A client that registered itself has none to vouch for it. */
export type Client = ClientMetadata & { host: string | null };

const PREFIX = "cs_client_";
const DOCUMENT_BYTES = 16 * 1024;

/** Anyone may register anything, so a stored row would prove nothing. The id holds the metadata, and strangers fill no table. */
export function clientIdOf({ client_name = "", redirect_uris }: ClientMetadata): string {
  return PREFIX + Buffer.from([redirect_uris.join(" "), client_name].join("\n")).toString("base64url");
}

function unusable(why: string): Problem {
  return new Problem("malformed_request", `${why} Remove this server from the client, and add it again.`);
}

function registeredClient(id: string): Client {
  const [uris = "", ...name] = Buffer.from(id.slice(PREFIX.length), "base64url").toString().split("\n");
  const { data } = clientSchema.safeParse({ client_name: name.join(" "), redirect_uris: uris.split(" ") });
  if (!data || !id.startsWith(PREFIX)) throw unusable("The client is not registered here.");
  return { ...data, host: null };
}

const USUAL_KEEP_SECONDS = 60 * 60;
const LONGEST_KEEP_SECONDS = 24 * USUAL_KEEP_SECONDS;
const WAY_ROUND =
  "An operator can set COUNTERSIGN_CLIENT_DOCUMENTS=false, so that clients register instead. Or use an agent token.";

const published = new LRUCache<string, Client>({ max: 1_000 });

function secondsToKeep(cacheControl = ""): number {
  if (/\bno-(store|cache)\b/i.test(cacheControl)) return 0;
  return Math.min(Number(/\bmax-age=(\d+)/i.exec(cacheControl)?.[1] ?? USUAL_KEEP_SECONDS), LONGEST_KEEP_SECONDS);
}

async function publishedClient({ upstream }: Services, id: string): Promise<Client> {
  const known = published.get(id);
  if (known) return known;
  const { origin, pathname, search, host } = new URL(id);
  const result = await upstream.transport.send({
    origin,
    path: pathname + search,
    method: "GET",
    headers: { accept: "application/json" },
    body: null,
    write: false,
    timeoutMs: 5_000,
    maxBytes: DOCUMENT_BYTES,
  });
  const fault = (why: string): Problem =>
    new Problem("malformed_request", `The client's metadata document at ${host} ${why} ${WAY_ROUND}`);
  if (!result.ok) throw fault("could not be fetched.");
  if (result.answer.status !== 200) throw fault(`could not be fetched: the site answered ${result.answer.status}.`);
  const document: unknown = await new Response(result.answer.body.toString()).json().catch(() => null);
  const checked = checkInput(clientSchema.extend({ client_id: z.literal(id) }), document);
  if (!checked.ok) throw fault(`is not valid at "${checked.issues[0]?.path}".`);
  const client = { ...checked.value, host };
  const seconds = secondsToKeep(result.answer.headers["cache-control"]);
  if (seconds > 0) published.set(id, client, { ttl: seconds * 1000 });
  return client;
}

function isDocumentAddress(id: string): boolean {
  if (!URL.canParse(id)) return false;
  const { protocol, pathname, origin, search } = new URL(id);
  const isSecure = protocol === "https:" || (protocol === "http:" && isLoopbackUrl(id));
  return isSecure && pathname !== "/" && id === origin + pathname + search;
}

/** Called only for someone who is signed in, so that a stranger cannot make the server fetch anything. */
export async function findClient(services: Services, id: string): Promise<Client> {
  return services.config.clientDocuments && isDocumentAddress(id)
    ? publishedClient(services, id)
    : registeredClient(id);
}
