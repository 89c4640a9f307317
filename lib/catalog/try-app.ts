import { randomUUID } from "node:crypto";
import type { z } from "zod";
import type { MemberContext } from "@/lib/access/member";
import type { Actor } from "@/lib/audit/event";
import { recordEvent } from "@/lib/audit/record-event";
import { contextFor, endpointFor, settingsSchema } from "@/lib/bindings/connection";
import { CredentialTrial } from "@/lib/importer/openapi/trial/credential-trial";
import { type Trial, tryContract } from "@/lib/importer/openapi/trial/trial";
import { invalidInput, Problem } from "@/lib/platform/errors";
import type { Services } from "@/lib/services";
import { sealSecret } from "@/lib/upstream/sealed-secret";
import { secretSchema } from "@/lib/upstream/secret";
import { contractJsonSchema } from "./revisions";
import { validContract } from "./valid-contract";

/** An App and a Connection to it, neither of which exists yet. */
export const newAppSchema = settingsSchema.extend({
  contract_json: contractJsonSchema,
  secret: secretSchema.nullable(),
});

/** Below the minute after which proxies and clients give up. */
const LONGEST_TRIAL_MS = 45_000;

/** Reads real records with a credential that is not stored. It sends nothing but GETs. */
export async function tryApp(
  context: Services & MemberContext & { actor: Actor },
  { contract_json, secret, ...settings }: z.output<typeof newAppSchema>,
): Promise<Trial> {
  const { config, keyring, upstream, tenant, member, db, actor } = context;
  const contract = validContract(contract_json, config.limits.document_nesting);
  if (secret?.type === "oauth2") {
    throw invalidInput([
      { path: "/secret/type", message: "OAuth can be tested only once the Connection exists. Skip the test." },
    ]);
  }
  const id = randomUUID();
  const connection = { id, tenantId: tenant.id, name: contract.key, settings, sealedSecret: null };
  const values = { principal: member, customer: null };

  const deadline = performance.now() + LONGEST_TRIAL_MS;
  const reader = new CredentialTrial(secret, async (each, request) => {
    if (performance.now() > deadline)
      throw new Problem(
        "app_timeout",
        "The test ran out of time before it came to this. Test fewer Resources at once.",
      );
    const sealedSecret = each && sealSecret(keyring, { id, baseUrl: settings.base_url }, each);
    return upstream.read(
      endpointFor({ ...connection, sealedSecret }, values, config.limits.answer_default_ms),
      request,
    );
  });
  const results = await tryContract(contract, contextFor(connection, values), (request) => reader.read(request));
  const outcome = results.some((each) => each.outcome === "failed") ? "failed" : "ok";
  const data = { app: contract.key, origin: new URL(settings.base_url).origin };
  await db.transaction(async (tx) => recordEvent(tx, { type: "connection.tested", actor, outcome, data }));
  return { results, credential: reader.corrected };
}
