import { deepStrictEqual } from "node:assert";
import type { RequestListener } from "node:http";
import { json } from "node:stream/consumers";
import { times } from "./bench";

/** An App that does next to nothing, so that what is measured is what stands before it. */
export function thing(id: number) {
  return {
    id,
    title: `Thing ${id}`,
    status: "open",
    owner: { id: id % 50, name: `Owner ${id % 50}` },
    tags: ["alpha", "beta"],
    amount: id * 1.25,
    description: "A record of the size that a ticket or an invoice has, without its lines and comments.",
    updated_at: "2026-01-01T00:00:00Z",
  };
}

export function checkThing(record: unknown, id: number): void {
  // Comparing the text first keeps the check from costing more than the call.
  if (JSON.stringify(record) !== JSON.stringify(thing(id))) deepStrictEqual(record, thing(id));
}

/** Serves GET and PATCH at `/things<n>/<id>`, and 25 things at `/things<n>`. */
export function thingsApp(): RequestListener {
  const changed = new Map<string | undefined, object>();
  return async (request, response) => {
    if (request.method === "PATCH") changed.set(request.url, (await json(request)) as object);
    const id = request.url?.split("/")[2];
    const body = JSON.stringify(
      id ? { ...thing(Number(id)), ...changed.get(request.url) } : times(25, (at) => thing(10_000 + at)),
    );
    response.writeHead(200, { "content-type": "application/json", "content-length": body.length }).end(body);
  };
}

function resource(at: number): object {
  const suffix = at === 0 ? "" : String(at);
  const path = `/things${suffix}/{thing:id}`;
  const text = { type: "string" };
  return {
    key: `thing${suffix}`,
    model: { name: `Thing${suffix}` },
    permissions: { read: `things.thing${suffix}.read`, update: `things.thing${suffix}.update` },
    descriptor: {
      display_field: "title",
      fields: { id: { type: "integer" }, title: text, status: text, description: text, api_key: { hidden: true } },
      mutation: {
        update_input_schema: {
          type: "object",
          additionalProperties: false,
          properties: { title: text, status: text, description: text },
        },
      },
    },
    operations: {
      list: { method: "GET", path: `/things${suffix}` },
      detail: { method: "GET", path },
      update: { method: "PATCH", path },
    },
  };
}

export const WRITER = "writer@example.com";

export function thingsConnection(name: string, url: string): object {
  const secret = { type: "bearer", token: `the-secret-of-${name}` };
  return { name, app: "things", base_url: url, secret, headers: { "X-Acting-User": "{principal.email}" } };
}

export function thingsConfiguration(url: string, resources = 1): object {
  return {
    apps: [{ contract: 1, key: "things", name: "Things", resources: times(resources, resource) }],
    connections: [thingsConnection("things", url)],
    roles: [{ name: "clerk", permissions: ["agent.data.read", "agent.data.write", "things.*"] }],
    members: [{ email: WRITER, roles: ["clerk"] }],
    policies: [{ name: "things", statements: [{ effect: "allow", connections: ["things*"], operations: ["*"] }] }],
    agents: [{ name: "assistant", policies: ["things"], bindings: { things: { crn: "things" } } }],
  };
}

export function retitle(id: number, title: string): object {
  return { resource: "things.thing", operation: "update", id: String(id), input: { title } };
}
