import { randomUUID } from "node:crypto";
import type { z } from "zod";
import { type Attributes, attributesSchema, type Member, type MemberContext } from "@/lib/access/member";
import type { Actor } from "@/lib/audit/event";
import { recordEvent } from "@/lib/audit/record-event";
import { contextFor, endpointFor, settingsSchema } from "@/lib/bindings/connection";
import { trialRead } from "@/lib/calls/trial-read";
import { loadContract } from "@/lib/contract/compile/compile";
import { CredentialTrial } from "@/lib/importer/openapi/trial/credential-trial";
import { type Trial, tryContract } from "@/lib/importer/openapi/trial/trial";
import { invalidInput, Problem, pointer } from "@/lib/platform/errors";
import { own } from "@/lib/platform/json";
import type { Services } from "@/lib/services";
import { sealSecret } from "@/lib/upstream/sealed-secret";
import { secretSchema } from "@/lib/upstream/secret";
import { contractJsonSchema } from "./revisions";
import { validContract } from "./valid-contract";

/** An App and a Connection to it, neither of which exists yet. */
export const newAppSchema = settingsSchema.extend({
  contract_json: contractJsonSchema,
  secret: secretSchema.nullable(),
  attributes: attributesSchema.optional().describe("Attributes that you gain, such as your name in the App."),
});

/** A member's attributes with these added. None is changed: other Connections may take a person's name from it. */
export function withAttributes(member: Member, added: Attributes = {}): Attributes {
  const issues = Object.entries(added).flatMap(([name, value]) => {
    const held = own(member.attributes, name);
    const message = `Your ${name} is already "${held}", and other Apps may rely on it. Keep it, or use another attribute in the header.`;
    return held === undefined || String(held) === String(value) ? [] : [{ path: pointer("attributes", name), message }];
  });
  if (issues.length > 0) throw invalidInput(issues);
  return { ...added, ...member.attributes };
}

/** Below the minute after which proxies and clients give up. */
const LONGEST_TRIAL_MS = 45_000;

/** Reads real records with a credential that is not stored. It sends only what the Contract calls a list or a detail. */
export async function tryApp(
  context: Services & MemberContext & { actor: Actor },
  { contract_json, secret, attributes, ...settings }: z.output<typeof newAppSchema>,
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
  const values = { principal: { ...member, attributes: withAttributes(member, attributes) }, customer: null };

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
  let results = await tryContract(contract, contextFor(connection, values), (request) => reader.read(request));
  if (contract.who_am_i) {
    // An App that ignores the person's name answers every read above, and would then be refused every real call.
    const sealedSecret = secret && sealSecret(keyring, { id, baseUrl: settings.base_url }, secret);
    const app = loadContract(contract);
    const { problem } = await trialRead(context, { connection: { ...connection, sealedSecret }, app }, values);
    if (problem?.code === "forbidden")
      results = results.map((each) => ({ ...each, outcome: "failed", message: problem.message, records: [] }));
  }
  const outcome = results.some((each) => each.outcome === "failed") ? "failed" : "ok";
  const data = { app: contract.key, origin: new URL(settings.base_url).origin };
  await db.transaction(async (tx) => recordEvent(tx, { type: "connection.tested", actor, outcome, data }));
  return { results, credential: reader.corrected };
}
