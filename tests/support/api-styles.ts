import { boolean, call, document, integer, listOf, object, query, ref, string } from "./openapi";

/** How a family of APIs describes a collection of tickets, and how it behaves. */
export interface Style {
  document: object;
  basePath?: string;
  /** The header that it wants, given the token "t0ken". */
  authorization: [name: string, value: string];
  /** Gives the headers and body of one page. No App here sends more than 10 records at once. */
  list(all: object[], query: URLSearchParams, self: URL): { body: unknown; headers?: Record<string, string> };
  wrap?(record): unknown;
  /** The fields of a write's body. */
  unwrap?(text: string, type: string): object;
  update: "PATCH" | "PUT" | "POST";
}

const fields = { title: string, state: { type: "string", enum: ["open", "closed"] } };
const ticket = object({ id: { ...integer, readOnly: true }, ...fields }, { required: ["id", "title"] });
const bearer = { securitySchemes: { key: { type: "http", scheme: "bearer" } } };
const BEARER: Style["authorization"] = ["authorization", "Bearer t0ken"];

const size = (asked: string | null) => Math.min(Number(asked ?? 10), 10);

function numbered(all, page: number, length: number) {
  return { rows: all.slice(page * length, (page + 1) * length), hasMore: (page + 1) * length < all.length };
}

function withParam(self: URL, name: string, value: unknown) {
  const url = new URL(self);
  url.searchParams.set(name, String(value));
  return url.href;
}

const jsonApi = (required: string[]) =>
  object({ type: { ...string, enum: ["tickets"] }, id: string, attributes: object(fields, { required }) });
const resourceObject = ({ id, ...attributes }) => ({ type: "tickets", id: String(id), attributes });
const VND = "application/vnd.api+json";
const FORM = "application/x-www-form-urlencoded";
const MERGE_PATCH = "application/merge-patch+json";
const swaggerTicket = { $ref: "#/definitions/Ticket" };
const swaggerAnswer = (schema) => ({ responses: { 200: { description: "OK", schema } } });

export const STYLES: Record<string, Style> = {
  "Django REST": {
    document: document(
      {
        "/api/tickets/": {
          get: call(
            object({
              count: integer,
              next: { ...string, format: "uri", nullable: true },
              previous: string,
              results: listOf(ref("Ticket")),
            }),
            {
              parameters: [query("page", integer), query("ordering"), query("search")],
            },
          ),
          post: call(ref("Ticket"), { body: ref("Ticket") }),
        },
        "/api/tickets/{id}/": {
          get: call(ref("Ticket")),
          put: call(ref("Ticket"), { body: ref("Ticket") }),
          patch: call(ref("Ticket"), { body: ref("Ticket") }),
        },
      },
      { Ticket: ticket },
      {
        securitySchemes: {
          key: { type: "apiKey", in: "header", name: "Authorization", description: 'Needs the prefix "Token"' },
        },
      },
    ),
    authorization: ["authorization", "Token t0ken"],
    list(all, asked, self) {
      const page = Number(asked.get("page") ?? 1);
      const { rows, hasMore } = numbered(all, page - 1, 10);
      return { body: { count: all.length, next: hasMore ? withParam(self, "page", page + 1) : null, results: rows } };
    },
    update: "PATCH",
  },
  Rails: {
    document: document(
      {
        "/tickets.json": {
          get: call(object({ tickets: listOf(ticket) }), {
            parameters: [query("per_page", integer)],
            headers: { Link: { schema: string } },
          }),
          post: call(object({ ticket }), { body: object({ ticket }) }),
        },
        "/tickets/{id}.json": { get: call(object({ ticket })), put: call(null, { body: object({ ticket }) }) },
      },
      {},
      { securitySchemes: { key: { type: "apiKey", in: "header", name: "X-Api-Key" } } },
    ),
    authorization: ["x-api-key", "t0ken"],
    list(all, asked, self) {
      const page = Number(asked.get("page") ?? 1);
      const { rows, hasMore } = numbered(all, page - 1, size(asked.get("per_page")));
      return {
        body: { tickets: rows },
        headers: hasMore ? { link: `<${withParam(self, "page", page + 1)}>; rel="next"` } : undefined,
      };
    },
    wrap: (ticket) => ({ ticket }),
    unwrap: (text) => JSON.parse(text).ticket,
    update: "PUT",
  },
  FastAPI: {
    document: document(
      {
        "/tickets/": {
          get: call(object({ items: listOf(ticket), total: integer }), {
            parameters: [query("skip", integer), query("limit", integer)],
          }),
          post: call(ticket, { body: ticket }),
        },
        "/tickets/{ticket_id}": {
          get: call(ticket),
          patch: call(ticket, {
            body: { anyOf: [object({ title: { anyOf: [string, { type: "null" }] } }), { type: "null" }] },
          }),
        },
      },
      {},
      { openapi: "3.1.0", securitySchemes: { key: { type: "oauth2", flows: {} } } },
    ),
    authorization: BEARER,
    list: (all, asked) => ({
      body: { items: all.slice(Number(asked.get("skip"))).slice(0, size(asked.get("limit"))), total: all.length },
    }),
    update: "PATCH",
  },
  "JSON:API": {
    document: document(
      {
        "/tickets": {
          get: call(object({ data: listOf(jsonApi([])), included: listOf(object({})) }), {
            parameters: [query("page", object({ number: integer, size: integer }), { style: "deepObject" })],
          }),
          post: call(object({ data: jsonApi([]) }), { body: object({ data: jsonApi(["title"]) }), type: VND }),
        },
        "/tickets/{id}": {
          get: call(object({ data: jsonApi([]) })),
          patch: call(object({ data: jsonApi([]) }), { body: object({ data: jsonApi([]) }), type: VND }),
        },
      },
      {},
      bearer,
    ),
    authorization: BEARER,
    list: (all, asked) => ({
      body: {
        data: numbered(all, Number(asked.get("page[number]") ?? 1) - 1, size(asked.get("page[size]"))).rows.map(
          resourceObject,
        ),
      },
    }),
    wrap: (record) => ({ data: resourceObject(record) }),
    unwrap: (text, type) =>
      type === VND && JSON.parse(text).data.type === "tickets" ? JSON.parse(text).data.attributes : {},
    update: "PATCH",
  },
  "a payments API": {
    document: document(
      {
        "/v1/tickets": {
          get: call(object({ object: string, data: listOf(ticket), has_more: boolean, url: string }), {
            parameters: [query("limit", integer), query("starting_after"), query("ending_before")],
          }),
          post: call(ticket, { body: object(fields), type: FORM }),
        },
        "/v1/tickets/{ticket}": { get: call(ticket), post: call(ticket, { body: object(fields), type: FORM }) },
      },
      {},
      bearer,
    ),
    authorization: BEARER,
    list(all, asked) {
      const { rows, hasMore } = numbered(all.slice(Number(asked.get("starting_after"))), 0, size(asked.get("limit")));
      return { body: { object: "list", data: rows, has_more: hasMore } };
    },
    unwrap: (text, type) => (type === FORM ? Object.fromEntries(new URLSearchParams(text)) : {}),
    update: "POST",
  },
  "Spring, in Swagger 2": {
    document: {
      swagger: "2.0",
      info: { title: "Desk" },
      basePath: "/rest",
      securityDefinitions: {
        key: { type: "apiKey", in: "header", name: "Authorization", description: "Bearer <JWT>" },
      },
      definitions: { Ticket: ticket },
      paths: {
        "/tickets": {
          get: {
            parameters: [
              { name: "page", in: "query", type: "integer", default: 0 },
              { name: "size", in: "query", type: "integer" },
            ],
            ...swaggerAnswer(object({ content: listOf(swaggerTicket), totalElements: integer, totalPages: integer })),
          },
          post: { parameters: [{ name: "body", in: "body", schema: swaggerTicket }], ...swaggerAnswer(swaggerTicket) },
        },
        "/tickets/{id}": {
          get: swaggerAnswer(swaggerTicket),
          put: { parameters: [{ name: "body", in: "body", schema: swaggerTicket }], ...swaggerAnswer(swaggerTicket) },
        },
      },
    },
    basePath: "/rest",
    authorization: BEARER,
    list: (all, asked) => ({
      body: {
        content: numbered(all, Number(asked.get("page")), size(asked.get("size"))).rows,
        totalElements: all.length,
      },
    }),
    update: "PUT",
  },
  "a cloud API": {
    document: document(
      {
        "/tickets": {
          get: call(object({ tickets: listOf(ticket), nextPageToken: string }), {
            parameters: [query("pageSize", integer), query("pageToken")],
          }),
          post: call(ticket, { body: ticket }),
        },
        "/tickets/{ticketId}": { get: call(ticket), patch: call(ticket, { body: object(fields), type: MERGE_PATCH }) },
      },
      {},
      {
        ...bearer,
        servers: [
          {
            url: "https://{host}/{version}",
            variables: { host: { default: "example.com" }, version: { default: "v2" } },
          },
        ],
      },
    ),
    basePath: "/v2",
    authorization: BEARER,
    list(all, asked) {
      const start = Number(atob(asked.get("pageToken") ?? ""));
      const { rows, hasMore } = numbered(all.slice(start), 0, size(asked.get("pageSize")));
      return { body: { tickets: rows, nextPageToken: hasMore ? btoa(`${start + rows.length}`) : undefined } };
    },
    update: "PATCH",
  },
};
