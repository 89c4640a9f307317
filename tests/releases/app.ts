import { LedgerApp } from "@/tests/ledger/app";
import { ledgerContract } from "@/tests/ledger/contract";
import { Client } from "@/tests/support/client";
import { type RecordedRequest, startRecorder } from "@/tests/support/recorder";

/** The ledger starts with this many, so that each Plan can have accounts of its own. */
const ACCOUNTS = 40;

/** The ledger's Contract, with If-Match, and with a second way to an account: a PUT that replaces it. */
export function contract() {
  const ledger = ledgerContract({ ifMatch: true });
  const path = "/accounts/{profile:id}";
  const properties = { name: { type: "string" }, owner: { type: "string" } };
  const profile = {
    key: "profile",
    model: { name: "Profile" },
    permissions: { read: "ledger.profile.read", update: "ledger.profile.update" },
    descriptor: {
      title: "Profile",
      fields: { id: { type: "integer" }, ...properties, pin: { hidden: true } },
      mutation: { update_input_schema: { type: "object", properties, additionalProperties: false } },
    },
    operations: { detail: { method: "GET", path }, update: { method: "PUT", path, replaces: true } },
  };
  return { ...ledger, resources: [...ledger.resources, profile] };
}

/** The ledger behind a recorder, as it is after `earlier` writes. Like a real App, it then knows their idempotency keys. */
export async function startApp(earlier: RecordedRequest[] = []) {
  const app = await new LedgerApp().start();
  for (let count = 0; count < ACCOUNTS; count++) app.add();
  const putAsPatch = await startRecorder(app.url);
  putAsPatch.intercept({ method: "PUT" }, async ({ request, respond }) => {
    const { status, body } = await new Client(app.url, undefined, "").send("PATCH", request.path, request.body);
    respond({ status, body });
  });
  const direct = new Client(putAsPatch.url, undefined, "");
  for (const { method, path, body, headers } of earlier) {
    const kept = Object.entries(headers).filter(([name]) => name === "idempotency-key" || name === "if-match");
    await direct.send(method, path, body ?? undefined, Object.fromEntries(kept));
  }
  const wire = await startRecorder(putAsPatch.url);
  return { app, wire, close: () => Promise.all([wire.close(), putAsPatch.close(), app.close()]) };
}

/** A write on one line, without its marker. */
export function lineOf({ method, path, body }: RecordedRequest): string {
  const fields = Object.entries(body ?? {}).filter(([name]) => name !== "client_ref");
  return [method, path, ...fields.map(([name, value]) => `${name}=${value}`).sort()].join(" ");
}
