import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { parse } from "yaml";
import { z } from "zod";
import { readSurface } from "@/tests/releases/read-surface";
import { fileOf, RELEASES } from "@/tests/releases/stored";
import { lossesOf, surfaceOf } from "@/tests/releases/surface";
import { test } from "@/tests/support/fixtures";

const releasedIn = (version: string) =>
  parse(readFileSync(fileOf(version, "surface.yaml"), "utf8"), { maxAliasCount: -1 });

test.for(RELEASES)("all that %s offered to programs is still there", async (version, { notes }) => {
  expect(lossesOf(releasedIn(version), await readSurface(notes.agent))).toEqual([]);
});

test("a loss in any part is named", async ({ notes }) => {
  const whole = await readSurface(notes.agent);
  const present = structuredClone(whole);
  const decision = "POST /api/v1/tenants/{slug}/plans/{id}/decision";
  delete present.files["contract.json"].resources;
  delete present.routes["GET /api/v1/tenants/{slug}/plans"];
  delete present.routes[decision].answer["plan!"]["hash!"];
  delete present.tools.data_mutate.dedupe_key;
  delete present.commands.serve["--port"];
  present.modules["./sdk"] = present.modules["./sdk"].replace("defineTool", "makeTool");
  present.environment = present.environment.replace("SMTP_URL", "MAIL_URL");
  present.errors.plan_changed = "HTTP 412";

  expect(lossesOf(whole, present).sort()).toEqual([
    "commands > serve > --port is gone",
    "environment: SMTP_URL is gone",
    "errors > plan_changed: HTTP 409 is gone",
    "files > contract.json > resources is gone",
    "modules > ./sdk: defineTool is gone",
    "routes > GET /api/v1/tenants/{slug}/plans is gone",
    `routes > ${decision} > answer > plan > hash is gone`,
    "tools > data_mutate > dedupe_key is gone",
  ]);
});

const either = (more = {}) =>
  z.union([z.object({ type: z.literal("none") }), z.object({ type: z.literal("key"), key: z.string(), ...more })]);

const BEFORE = z.object({
  secret: either(),
  strict: z.boolean(),
  verdict: z.enum(["yes", "no"]),
  note: z.string().optional(),
  steps: z.array(z.union([z.int(), z.object({ index: z.int() })])),
});

test.for([
  ["body", { more: z.string().optional() }, []],
  ["body", { verdict: z.enum(["yes", "no", "later"]).optional() }, []],
  ["body", { verdict: z.string() }, []],
  ["body", { strict: z.literal([true, false, "weak"]) }, []],
  ["body", { strict: z.literal([true, "weak"]) }, ["strict: boolean is gone"]],
  ["body", { verdict: z.enum(["yes"]) }, ['verdict: "no" is gone']],
  ["body", { note: z.enum(["short"]).optional() }, ["note: string is gone"]],
  ["body", { note: z.string() }, ["note is now required"]],
  ["body", { more: z.string() }, ["more is now required"]],
  ["body", { steps: z.array(z.object({ index: z.int() })) }, ["steps > (items): integer is gone"]],
  ["body", { steps: z.array(z.int()) }, ["steps > (items) > index is gone"]],
  ["body", { secret: either({ name: z.string().optional() }) }, []],
  ["body", { secret: either({ name: z.string() }) }, ["secret: {key type=key} is no longer enough"]],
  ["answer", { more: z.string(), note: z.string(), verdict: z.enum(["yes", "later"]) }, []],
  ["answer", { verdict: z.boolean() }, ["verdict: string is gone"]],
  ["answer", { verdict: z.string().optional() }, ["verdict may now be left out"]],
])("a changed %s is judged by what it does to an old program: case %$", ([part, change, losses]) => {
  const [before, after] = [BEFORE, BEFORE.extend(change)].map((schema) => {
    const json = z.toJSONSchema(schema, { io: "input" });
    return { routes: { "POST /": { [part]: surfaceOf(json, json, part === "answer") } } };
  });
  expect(lossesOf(before, after)).toEqual(losses.map((loss) => `routes > POST / > ${part} > ${loss}`));
});
