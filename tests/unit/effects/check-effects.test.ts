import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test } from "vitest";
import { stringify } from "yaml";
import { LedgerApp } from "@/tests/ledger/app";
import { LEDGER_TOKEN } from "@/tests/ledger/connect";
import { ledgerContract } from "@/tests/ledger/contract";
import { countersign } from "@/tests/support/command";
import { type Recorder, startRecorder } from "@/tests/support/recorder";

const ENTRY = { operation: "entry.create", parent: { account: 1 }, input: { memo: "Rent" } };
const CREATE = { operation: "account.create", input: { name: "Travel" } };
const SAMPLES = [
  CREATE,
  { operation: "account.update", id: 1, input: { name: "Renamed" } },
  { operation: "account.credit", id: 1 },
  { operation: "account.charge", id: 1 },
  { operation: "account.close", id: 2 },
  ENTRY,
];

let cwd: string;
let app: LedgerApp;
let wire: Recorder;

beforeEach(async () => {
  cwd = mkdtempSync(join(tmpdir(), "effects-"));
  app = await new LedgerApp().start();
  wire = await startRecorder(app.url);
  app.add();
  app.add();
});

afterEach(async () => {
  await Promise.all([wire.close(), app.close()]);
  rmSync(cwd, { recursive: true });
});

async function check(samples: object[], flags = ["--confirm", new URL(wire.url).host]) {
  const connection = { base_url: wire.url, secret: { type: "bearer", token_env: "LEDGER_TOKEN" } };
  writeFileSync(
    join(cwd, "ledger.yaml"),
    stringify(ledgerContract({ ifMatch: true }), { aliasDuplicateObjects: false }),
  );
  writeFileSync(join(cwd, "samples.yaml"), stringify({ connection, samples }));
  const args = ["check-effects", "ledger.yaml", "--samples", "samples.yaml", ...flags];
  const result = await countersign(args, { cwd, env: { LEDGER_TOKEN } });
  const lines = (verdict: string) => result.stdout.match(new RegExp(`(?<=^${verdict} +)\\S.*`, "gm")) ?? [];
  return { ...result, lines };
}

test("true claims hold, and a claim without a sample is named", async () => {
  const { code, lines, stdout } = await check(SAMPLES);
  expect(lines("holds")).toEqual([
    "account.create: idempotent",
    "account.update: if_match",
    "account.update: reconcilable",
    "account.credit: idempotent",
    "account.close: reconcilable",
    "entry.create: reconcilable",
  ]);
  expect(lines("no sample")).toEqual(["account.delete: reconcilable"]);
  expect([code, stdout.trim().split("\n").at(-1)]).toEqual([0, "6 held, 0 false, 0 untested, 1 without a sample."]);
  expect(app.applied.map(({ operation }) => operation)).toEqual(["create", "update", "credit", "close", "entry"]);
  expect(wire.requests[0].headers.authorization).toBe(`Bearer ${LEDGER_TOKEN}`);
});

test("an App that ignores keys, If-Match and markers has each claim reported false", async () => {
  Object.assign(app.flaws, { ignoresKeys: true, ignoresIfMatch: true, dropsMarkers: true });
  const { code, lines } = await check(SAMPLES);
  expect(lines("FALSE")).toEqual([
    "account.create: idempotent. One key made two records: 3 and 4.",
    "account.update: if_match. With a wrong If-Match, the App answered 200 and not 412.",
    "account.credit: idempotent. The repeat under the same key changed the record again (charges).",
    "entry.create: reconcilable. The App accepted the write, and the probe did not find its marker in 1 s.",
  ]);
  expect(code).toBe(1);
});

test("a probe whose filter the App ignores is not conclusive", async () => {
  wire.intercept({ method: "GET", path: "/accounts/1/entries" }, ({ respond }) =>
    respond({ status: 200, body: [...app.entries.values()] }),
  );
  expect((await check([ENTRY])).lines("FALSE")).toEqual([expect.stringContaining("the App ignores its filter")]);
});

test("a sample that the App refuses leaves its claim untested, not false", async () => {
  wire.intercept({ method: "POST" }, ({ respond }) => respond({ status: 422, body: { message: "Name is taken" } }));
  const { code, lines } = await check([CREATE]);
  expect([code, ...lines("FALSE"), ...lines("UNTESTED")]).toEqual([1, expect.stringContaining("Name is taken")]);
});

test("nothing is sent without the confirmation, or while any sample is faulty", async () => {
  const advice = expect.stringContaining(`--confirm ${new URL(wire.url).host}`);
  expect(await check(SAMPLES, [])).toMatchObject({ code: 2, stderr: advice });
  expect(await check(SAMPLES, ["--confirm", "yes"])).toMatchObject({ code: 2, stderr: advice });
  const faulty = await check([CREATE, { ...ENTRY, input: { memo: 7 } }]);
  expect(faulty).toMatchObject({ code: 1, stderr: expect.stringMatching(/samples\.yaml:\d+.*memo/) });
  expect(wire.requests).toEqual([]);
});
