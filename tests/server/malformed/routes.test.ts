import fc from "fast-check";
import { afterAll, beforeAll, expect, test } from "vitest";
import { z } from "zod";
import { ROUTES } from "@/lib/admin/all-routes";
import type { RunningServer } from "@/lib/cli/server";
import { TOOLS } from "@/lib/gateway/call-tool";
import { Client } from "@/tests/support/client";
import { startGateway } from "@/tests/support/gateway";
import { asJson, damaged, fitting, oddText, samples, spoiled } from "@/tests/support/malformed";
import { connectNotes, type Notes, WRITER } from "@/tests/support/notes";
import { setUp, Tenant } from "@/tests/support/tenant";

// A server of its own, because what is sent here may change anything.
let server: RunningServer;
let tenant: Tenant;
let notes: Notes;
/** Real names, by the property, or the path segment, after which they are wanted. */
let names: Record<string, string[]>;

beforeAll(async () => {
  server = await startGateway({ env: { COUNTERSIGN_METRICS_TOKEN: "a-token-for-metrics" } });
  tenant = new Tenant(server.url, await setUp(server.url));
  notes = await connectNotes(tenant);
  const run = await notes.agent.post("/runs");
  const ended = await notes.agent.ended(await tenant.approve(await notes.proposeUpdate(1, { title: "Approved" })));
  const waiting = await notes.proposeUpdate(2, { title: "Waiting" });
  const byPattern = {
    "tenants tenant slug": ["acme"],
    "plans plan plan_id": [waiting.id, ended.id],
    hash: [waiting.hash],
    steps: ["0"],
    "runs run run_id": [run.id],
    "agents agent": ["assistant"],
    "apps app key connections connection binding": ["notes"],
    name: ["notes", "assistant"],
    resources: ["note"],
    resource: ["notes.note", tenant.crn("notes")],
    crn: [tenant.crn("notes")],
    operation: ["note.update", "note.detail"],
    "tools tool": TOOLS.map(({ name }) => name),
    "members member email principal owner": [WRITER],
    "roles role": ["note-taker"],
    "policies policy": ["notes-access"],
    id: ["1"],
  };
  names = Object.fromEntries(
    Object.entries(byPattern).flatMap(([keys, values]) => keys.split(" ").map((key) => [key, values])),
  );
});

afterAll(async () => {
  await server.close();
  await notes.close();
});

function textFor(name: string, format?: string): fc.Arbitrary<string> {
  // The only address that is ever given is the test's own App.
  if (format === "uri" || /url|uri|issuer/.test(name)) return fc.constant(notes.app.url);
  if (format === "date-time") return fc.constant("2030-01-01T00:00:00Z");
  return fc.constantFrom(...(names[name] ?? ["a", "1"]));
}

const inUrl = (value: unknown): string =>
  encodeURIComponent((typeof value === "string" ? value : asJson(value)).toWellFormed());

function pathsOf(template: string): { sound: fc.Arbitrary<string>; odd: fc.Arbitrary<string> } {
  const build = (param: (before: string) => fc.Arbitrary<string>) =>
    fc
      .tuple(
        ...template
          .split("/")
          .map((part, at, all) => (part.startsWith("{") ? param(all[at - 1] ?? "") : fc.constant(part))),
      )
      .map((parts) => parts.join("/"));
  const sound = (before: string) => textFor(before).map(inUrl);
  const odd = fc.oneof(oddText.map(inUrl), fc.constantFrom("%", "%ff", "%ed%a0%80"));
  return {
    sound: build(sound),
    odd: build((before) => (before === "tenants" ? sound(before) : fc.oneof(sound(before), odd))),
  };
}

function queryOf(value: unknown): string {
  return `?${Object.entries(value ?? {})
    .map(([key, member]) => `${inUrl(key)}=${inUrl(member)}`)
    .join("&")}`.slice(0, 8_000);
}

function requestsFor(route): fc.Arbitrary<{ path: string; body?: string; headers?: Record<string, string> }> {
  const shapeOf = (schema) => fitting(z.toJSONSchema(schema, { io: "input", unrepresentable: "any" }), textFor);
  const input = shapeOf(route.input);
  const paths = pathsOf(route.path);
  const send = (path, value) =>
    route.method === "POST" ? { path, body: asJson(value) } : { path: path + queryOf(value) };
  const sound = fc.tuple(paths.sound, input).map(([path, value]) => send(path, value));
  const header = fc.constantFrom(
    "cookie",
    "origin",
    "content-type",
    "accept",
    "countersign-run",
    "traceparent",
    "x-forwarded-for",
  );
  return fc.oneof(
    { arbitrary: fc.tuple(paths.sound, input.chain(spoiled)).map(([path, value]) => send(path, value)), weight: 5 },
    { arbitrary: fc.tuple(paths.odd, input).map(([path, value]) => send(path, value)), weight: 2 },
    fc
      .tuple(sound, header, oddText)
      .map(([request, name, text]) => ({ ...request, headers: { [name]: inUrl(text).slice(0, 500) } })),
    sound.chain(({ path, body }) =>
      body === undefined ? fc.constant({ path }) : damaged(body).map((text) => ({ path, body: text })),
    ),
  );
}

test.each(ROUTES.map((route) => [`${route.method} ${route.path}`, route]))(
  "%s never answers 500",
  async (name, route) => {
    const token = route.permission === "agent" ? notes.agent.token : tenant.owner.token;
    const client = new Client(server.url, token, "");
    const failed = [];
    for (const request of samples(requestsFor(route), 12, name)) {
      const { status, body } = await client.send(route.method, request.path, request.body, request.headers);
      if (status === 500 || status === 503) failed.push({ status, ...request });
      // Otherwise nothing behind the door would have been tried.
      if (route.permission !== "public" && status === 401) expect(body.detail).not.toMatch(/token/);
    }
    expect(failed).toEqual([]);
  },
);
