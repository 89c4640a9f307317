import { z } from "zod";
import { isPathTemplate } from "@/lib/contract/template";
import { isObject, type Json } from "@/lib/platform/json";
import { EFFECTS } from "./effects";

function isJson(value: unknown): value is Json {
  if (Array.isArray(value)) return value.every(isJson);
  // A YAML reader can give dates and binary data, which are objects too.
  if (isObject(value)) {
    return Object.prototype.toString.call(value) === "[object Object]" && Object.values(value).every(isJson);
  }
  return value === null || Number.isFinite(value) || ["string", "boolean", "bigint"].includes(typeof value);
}

export const json = z.custom<Json>(isJson, "Must be a JSON value");
export const jsonObject = z.record(z.string(), json);
export const name = z.string().min(1, "Must not be empty").max(200);

export const key = z
  .string()
  .regex(/^[A-Za-z][\w-]{0,99}$/, "Start with a letter, and use up to 100 letters, digits, _ and -");

export const permission = z
  .string()
  .regex(/^[\w.:-]{1,300}$/, "Name one permission, such as crm.contact.read, with no spaces and no *");

export const method = z.enum(["GET", "POST", "PUT", "PATCH", "DELETE"]);

export const path = z
  .string()
  .refine(isPathTemplate, 'Give an encoded path such as "/contacts/{contact:id}", with no host, query or ".."')
  .describe("Relative to the Connection's base URL. {name:field} is a parameter and the field that fills it.");

export const jsonPointer = z
  .string()
  .regex(/^(\/.*)?$/, 'Give a JSON Pointer such as "/data/items", or "" for the whole body');

const headerName = z.string().regex(/^[\w-]{1,100}$/, "Give a header's name, such as X-Total-Count");
const scalar = z.union([z.string(), z.number(), z.bigint(), z.boolean()]);

export const query = z.record(
  name,
  z.union([scalar, z.array(scalar)], "Give a string, a number, true or false, or a list of those"),
);

export const pagination = z.strictObject({
  style: z.enum(["page", "offset", "cursor", "last_id", "link", "next_url", "none"]),
  size_param: name.optional().describe("The query parameter for the page size. Without it, none is sent."),
  max_size: z.int().min(1).optional().describe("The largest page to ask for. Default: 100."),
  page_param: name.optional().describe("page: the parameter for the page's number. Default: page."),
  first_page: z.int().min(0).max(1).optional().describe("page: the number of the first page. Default: 1."),
  offset_param: name.optional().describe("offset: the parameter for the records to skip. Default: offset."),
  cursor_param: name.optional().describe("cursor, last_id: the parameter that carries it. Default: cursor."),
  cursor_at: jsonPointer.optional().describe("cursor: where an answer holds the next cursor."),
  id_field: name.optional().describe("last_id: the field of the last record to send. Default: id."),
  next_at: jsonPointer.optional().describe("next_url: where an answer holds the next page's URL."),
  has_more_at: jsonPointer.optional().describe("Where an answer says false on the last page."),
});

export const http = z
  .strictObject({
    pagination: pagination.optional().describe("How lists are paged. Default: none."),
    format: z
      .enum(["json", "form", "jsonapi", "json_patch"])
      .optional()
      .describe("How bodies are written. Default: json."),
    content_type: z
      .string()
      .regex(/^[\w.+-]+\/[\w.+-]+(; ?[\w-]+=[\w.-]+)*$/, "Give a media type, such as application/merge-patch+json")
      .optional()
      .describe("The Content-Type of a JSON body, where it is not the format's usual one."),
    patch_items: z.boolean().optional().describe("json_patch: a list that keeps its length is replaced item by item."),
    jsonapi_type: name.optional().describe("jsonapi: the type of the records. Default: the Resource's key."),
    records_at: jsonPointer.optional().describe("Where a list's answer holds its records."),
    record_at: jsonPointer.optional().describe("Where any other answer holds its record."),
    body_at: jsonPointer.optional().describe("Where a request's body holds the input. A 0 makes a list: /Tasks/0."),
    total_at: jsonPointer.optional().describe("Where a list's answer holds the number of all its records."),
    total_header: headerName.optional().describe("The header that holds that number."),
    error_at: jsonPointer.optional().describe("Where an error's body holds its message."),
    success: z
      .strictObject({
        at: jsonPointer,
        equals: json.optional().describe("Default: true. With null, nothing must be there."),
      })
      .optional()
      .describe("For an App that reports errors with a 2xx status: a call has failed if another value is here."),
    throttle_statuses: z
      .array(z.int().min(400).max(599))
      .optional()
      .describe("Statuses besides 429 with which the App asks for a later try, and writes nothing."),
    array_params: z
      .enum(["repeat", "comma", "brackets"])
      .optional()
      .describe("A list in a query or a form: a=1&a=2 (the default), a=1,2 or a[]=1&a[]=2."),
    declared_only: z.boolean().optional().describe("Show only the declared fields of a record."),
  })
  .describe("How the API talks. A Resource overrides its App key by key, and an operation its Resource.");

export const probe = z.strictObject({
  method: z.literal("GET").optional(),
  path,
  query: query.optional().describe("{marker} stands for the Step's marker."),
  records_at: jsonPointer.optional().describe("Where the answer holds its records. Default: as for the list."),
  conclusive: z.boolean().optional().describe("Whether finding nothing proves that the write did not happen."),
  settle_seconds: z.number().min(0).optional().describe("How long a write may take to show. Default: 60."),
});

/** What every call of an HTTP App can declare, beside its route and its probe. */
export const callShape = {
  description: z.string().optional(),
  http: http.optional(),
  query: query.optional().describe("Query parameters that are always sent."),
  body: jsonObject
    .optional()
    .describe('Fields that are always sent, and that input may not set. A value "{name}" is that parameter.'),
  query_input: z.array(name).optional().describe("Properties of the input that go in the query, beside the body."),
  mask_param: name.optional().describe("The query parameter that must list the fields in the body."),
  body_field: name.optional().describe("The property of the input whose value is the whole body, such as a list."),
  effect: z.enum(EFFECTS).optional().describe("What may be done when it is not known whether a request arrived."),
  idempotency: z
    .strictObject({
      header: headerName.optional(),
      argument: name.optional().describe("mcp: the argument for the key, or a JSON Pointer into the arguments."),
      retention_seconds: z.number().positive(),
    })
    .optional()
    .describe("idempotent: the header for the key, and how long the App keeps keys."),
  marker_field: name.optional().describe("reconcilable: the field in which the Step's marker is sent."),
  if_match: z
    .literal([true, false, "weak"])
    .optional()
    .describe("Whether the App honours If-Match with the record's ETag. With weak, a weak ETag is sent too."),
  version_field: name
    .optional()
    .describe("The field in which the gateway sends the record's version, as it has just read it."),
  pending: z
    .strictObject({
      settle_seconds: z
        .number()
        .min(0)
        .optional()
        .describe("How long the write may take. Default: the probe's, or 60."),
      final: z.boolean().optional().describe("Where nothing can show the write, count the 202 as its success."),
    })
    .optional()
    .describe("For an App that answers 202 and writes later."),
};

export const whoAmI = z
  .strictObject({
    header: headerName.describe("The Connection's header that names the person."),
    path: path.refine((text) => !text.includes("{"), "Give a path without parameters"),
    at: jsonPointer.describe("Where the answer names the user for whom the App acts."),
  })
  .describe("A GET that shows whether the App obeys that header. If it does not, calls are refused.");
