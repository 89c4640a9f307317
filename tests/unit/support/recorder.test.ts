import { afterEach, beforeEach, expect, test } from "vitest";
import { type RunningNotes, startNotes } from "@/examples/notes/server";
import { type Recorder, startRecorder } from "@/tests/support/recorder";

const NOTES = "/api/le_main/notes";
const headers = { authorization: "Bearer secret" };

let app: RunningNotes;
let recorder: Recorder;

beforeEach(async () => {
  app = await startNotes({ token: "secret" });
  recorder = await startRecorder(app.url);
});

afterEach(async () => {
  await recorder.close();
  await app.close();
});

function create(title: string, through: Recorder = recorder): Promise<Response> {
  return fetch(`${through.url}${NOTES}`, { method: "POST", headers, body: JSON.stringify({ title }) });
}

async function storedTitles(): Promise<string[]> {
  const { data } = await (await fetch(`${app.url}${NOTES}`, { headers })).json();
  return data.map((note: { title: string }) => note.title);
}

test("requests pass through and are logged, and only some count as writes", async () => {
  const created = await create("Kickoff");
  await fetch(`${recorder.url}${NOTES}?q=a%20b&x=1&x=2`, { headers });

  expect([created.status, created.headers.get("etag")]).toEqual([201, '"1-1"']);
  expect(recorder.requests).toMatchObject([
    { method: "POST", path: NOTES, headers, body: { title: "Kickoff" }, forwarded: true },
    { method: "GET", path: NOTES, query: { q: "a b", x: ["1", "2"] }, body: null },
  ]);
  expect(recorder.writes().map(({ method }) => method)).toEqual(["POST"]);
});

test("an answer is replaced as many times as asked, and the App hears nothing of those requests", async () => {
  recorder.intercept({ method: "POST", path: /notes$/, times: 1 }, ({ respond }) =>
    respond({ status: 503, body: { message: "Busy" } }),
  );

  const refused = await create("First");
  await create("Second");

  expect([refused.status, await refused.json()]).toEqual([503, { message: "Busy" }]);
  expect(recorder.writes().map(({ forwarded }) => forwarded)).toEqual([false, true]);
  expect(await storedTitles()).toEqual(["Second"]);
});

test("a reset looks the same to the client before and after the App wrote", async () => {
  recorder.intercept({ times: 1 }, ({ reset }) => reset());
  recorder.intercept({ times: 1 }, ({ forward, reset }) => forward().then(reset));

  await expect(create("Lost")).rejects.toMatchObject({ cause: { code: "ECONNRESET" } });
  await expect(create("Written")).rejects.toMatchObject({ cause: { code: "ECONNRESET" } });
  expect(await storedTitles()).toEqual(["Written"]);
});

test("a handler that only forwards leaves one write and the App's own answer", async () => {
  recorder.intercept({ path: NOTES }, ({ forward }) => forward());

  expect((await create("Once")).status).toBe(201);
  expect(await storedTitles()).toEqual(["Once"]);
});

test("a held request reaches the App only once it is released", async () => {
  const held = recorder.hold({ method: "POST" });
  const slow = create("Held");
  await held.arrived;
  await create("Overtaking");
  held.release();
  await slow;

  expect(await storedTitles()).toEqual(["Overtaking", "Held"]);
});

test("an error in a handler is thrown on closing", async () => {
  const faulty = await startRecorder(app.url);
  faulty.intercept({}, () => Promise.reject(new Error("A failed assertion")));

  await expect(create("Kickoff", faulty)).rejects.toThrow("fetch failed");
  await expect(faulty.close()).rejects.toThrow("A failed assertion");
});
