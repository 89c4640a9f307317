import { gzipSync } from "node:zlib";
import { afterAll, beforeAll, expect, test } from "vitest";
import { ROUTES } from "@/lib/admin/all-routes";
import { TENANT } from "@/lib/http/route";
import { readConfig } from "@/lib/platform/config";
import { createLog } from "@/lib/platform/log";
import { openPlatform } from "@/lib/platform/platform";
import { changeConnection } from "@/tests/support/bindings";
import type { Agent } from "@/tests/support/client";
import { type ServerProcess, serve } from "@/tests/support/command";
import { dumpOf } from "@/tests/support/dump";
import { connectNotes, NOTES_TOKEN, type Notes, WRITER } from "@/tests/support/notes";
import { type Recorder, startRecorder } from "@/tests/support/recorder";
import { migratedStorage, type Storage } from "@/tests/support/storage";
import { setUp, Tenant } from "@/tests/support/tenant";

/** No escape changes this word, so it gives a secret away in whatever spelling. */
const PLANTED = "PlantedByTheTest";
const token = `a/b+c "d"&e'${PLANTED}*=`;
const BASIC = Buffer.from(`user:${token}`).toString("base64");

function secretsAt(url: string) {
  return [
    { type: "bearer", token },
    { type: "header", name: "X-Api-Key", prefix: "token ", token },
    { type: "query", name: "api_key", token },
    { type: "basic", username: "user", password: token },
    { type: "oauth2", token_url: `${url}/token`, client_id: "id", client_secret: token, refresh_token: `${PLANTED}-r` },
  ];
}

/** The credential that a request carried, as Apps repeat it: as it came, decoded, and in a link, JSON or markup. */
function echoOf({ headers, query }): string {
  const sent = headers.authorization ?? headers["x-api-key"] ?? query.api_key;
  const plain = sent.startsWith("Basic ") ? atob(sent.slice(6)) : sent;
  const inMarkup = plain.replaceAll("&", "&amp;").replaceAll('"', "&quot;").replaceAll("'", "&#39;");
  const inJson = JSON.stringify(plain).replaceAll("/", "\\/");
  const inGo = encodeURIComponent(plain).replace("'", "%27").replace("*", "%2A").replaceAll("%20", "+");
  return [sent, plain, encodeURIComponent(plain), new URLSearchParams({ key: plain }), inGo, inJson, inMarkup].join(
    " ",
  );
}

const record = (echo) => ({ id: 1, status: "draft", title: "A note", body: echo, attendees: [{ [echo]: [echo] }] });
const inEscapes = (json) => json.replaceAll(PLANTED, PLANTED.replace("P", "\\u0050"));

/** How the App answers a request for one record. */
const ANSWERS = {
  record: (echo) => ({ status: 200, headers: { etag: echo }, body: { data: record(echo) } }),
  escaped: (echo) => ({ status: 200, body: inEscapes(JSON.stringify({ data: record(echo) })) }),
  packed: (echo) => ({
    status: 200,
    headers: { "content-encoding": "gzip" },
    body: gzipSync(JSON.stringify({ data: record(echo) })),
  }),
  refusal: (echo) => ({ status: 422, body: { message: echo } }),
  text: (echo) => ({ status: 403, body: echo }),
  failure: (echo) => ({ status: 500, body: { trace: [echo] } }),
  redirect: (echo) => ({ status: 302, headers: { location: `/?${echo}` }, body: echo }),
};

/** Calls in every way that brings back an App's words. Gives the Plans that it made. */
async function callInEveryWay(tenant: Tenant, agent: Agent, answerWith: (method: string, form: string) => void) {
  const note = { resource: "notes.note", id: "1" };
  const { id: run, resources } = await agent.post("/runs");
  for (const form of Object.keys(ANSWERS)) {
    answerWith("GET", form);
    await agent.send("POST", "/tools/data_detail", note);
  }
  answerWith("GET", "refusal");
  await agent.send("POST", "/tools/data_query", { resource: "notes.note" });
  await tenant.owner.post("/connections/notes/test", { principal: WRITER });

  answerWith("GET", "record");
  const call = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "data_detail", arguments: note } };
  await agent.post("/api/mcp", call, { accept: "application/json, text/event-stream" });
  const kept = { resource: resources.notes, operation: "note.detail", arguments: { id: "1" }, durable: true };
  await agent.get(`/handles/${(await agent.post(`/runs/${run}/invoke`, kept)).handle}`);

  const plans = [];
  for (const form of ["record", "refusal", "failure"]) {
    answerWith("PATCH", form);
    const write = { ...note, operation: "update", input: { body: "New" }, dedupe_key: run + form };
    plans.push(await agent.ended(await tenant.approve((await agent.call("data_mutate", write)).plan)));
  }
  return plans;
}

/** Reads all that an owner can of the tenant and its Connection, and of these Plans. */
async function readEverything({ owner }: Tenant, plans: { id: string }[]) {
  const paths = ROUTES.filter(({ method, path }) => method === "GET" && path.startsWith(TENANT)).flatMap(({ path }) => {
    const own = path.replace(TENANT, "").replace("connections/{name}", "connections/notes").replace("{index}", "0");
    return plans.map(({ id }) => own.replace("plans/{id}", `plans/${id}`));
  });
  for (const path of new Set(paths)) if (!path.includes("{")) await owner.send("GET", path);
}

let storage: Storage;
let server: ServerProcess;
let front: Recorder;
let tenant: Tenant;
let notes: Notes;
const answers: string[] = [];
const forms = {};
const plans = [];

beforeAll(async () => {
  storage = await migratedStorage();
  server = await serve(storage, { env: { COUNTERSIGN_LOG_LEVEL: "debug" } });
  // Everything goes through here, so that no answer escapes the search.
  front = await startRecorder(server.url);
  front.intercept({}, async ({ forward }) => {
    const { headers, body } = await forward();
    answers.push(JSON.stringify(headers) + body);
  });
  tenant = new Tenant(front.url, await setUp(front.url));
  notes = await connectNotes(tenant);
  notes.app.intercept({ path: "/token" }, ({ respond }) =>
    respond({ status: 200, body: { access_token: `${PLANTED}-a`, refresh_token: `${PLANTED}-r2` } }),
  );
  notes.app.intercept({}, ({ request, respond }) => respond(ANSWERS[forms[request.method]](echoOf(request))));
});

afterAll(async () => {
  await server.stop().then(storage.remove);
  await front.close().then(notes.close);
});

test.for(secretsAt("").map(({ type }) => type))(
  "the echo of a secret of type %s is answered as [redacted]",
  async (kind) => {
    await changeConnection(tenant, notes, { secret: secretsAt(notes.app.url).find(({ type }) => type === kind) });
    const before = answers.length;
    plans.push(
      ...(await callInEveryWay(tenant, notes.agent, (method, form) => Object.assign(forms, { [method]: form }))),
    );
    // Else the echo never got as far as the answers, and finding nothing would prove nothing.
    expect(answers.slice(before).filter((answer) => answer.includes("[redacted]")).length).toBeGreaterThan(15);
  },
);

// It searches what the tests above left behind.
test("a secret that the App echoes is in no answer, log, audit event or dump of the database", async () => {
  await readEverything(tenant, plans);
  const audit = await tenant.owner.get("/audit/export");
  await server.stop();
  const { platform, close } = await openPlatform(
    readConfig(storage.env, { host: "127.0.0.1", port: 0, dataDir: storage.dataDir }),
    createLog("silent"),
  );
  const dump = await dumpOf(platform).finally(close);

  const places = { answers: answers.join("\n"), log: server.output(), audit, dump };
  const marks = { answers: "[redacted]", log: "/tools/data_detail", audit: "app_rejected", dump: "[redacted]" };
  for (const [place, text] of Object.entries(places)) {
    expect(text.includes(marks[place]), place).toBe(true);
    const leaks = text
      .split("\n")
      .filter((line) => [PLANTED.slice(1), BASIC, NOTES_TOKEN].some((word) => line.includes(word)));
    expect(leaks.slice(0, 3), place).toEqual([]);
  }
});
