import { z } from "zod";
import { isObject } from "@/lib/platform/json";
import { field } from "./field";
import { anyCallShape, mcp, pinnedTool } from "./mcp";
import { http, jsonObject, key, method, name, path, permission, query, whoAmI } from "./parts";

export const PROTOCOLS = ["http", "mcp"] as const;

const column = z.strictObject({
  name,
  type: name.optional(),
  label: z.string().optional(),
  description: z.string().optional(),
  nullable: z.boolean().optional(),
});

const tool = z.strictObject({
  key,
  permission: permission.describe("The permission that calling it needs. It is never derived from the key."),
  method: method.optional(),
  path: path.optional(),
  input_schema: jsonObject.optional().describe("JSON Schema 2020-12. Default: no input, or for mcp the pinned schema."),
  input_in: z.enum(["query", "body"]).optional().describe("Default: query for GET and DELETE, else body."),
  ...anyCallShape,
});

const action = tool.extend({
  sets: jsonObject.optional().describe('The values that the record then holds. "{input.name}" takes one from input.'),
});

/** It is checked beside the other keys, whatever their faults, so that one run lists them all. */
function withAddress<Schema extends z.ZodType<z.output<typeof tool>>>(schema: Schema): Schema {
  const need = (each: Schema, name: "method" | "path"): Schema =>
    each.refine((call) => call.tool !== undefined || call[name] !== undefined, {
      path: [name],
      error: 'Missing. Give "method" and "path", or for an MCP server "tool"',
      when: ({ value }) => isObject(value),
    });
  return need(need(schema, "method"), "path");
}

const operation = z.strictObject({ method: method.optional(), path: path.optional(), ...anyCallShape });
const readOperation = operation.pick({
  method: true,
  path: true,
  description: true,
  http: true,
  query: true,
  body: true,
  effect: true,
  tool: true,
  arguments: true,
  mcp: true,
});

const operations = z.strictObject({
  list: readOperation
    .extend({
      count_path: path.optional().describe("A route that takes the same request, and answers with the total."),
    })
    .optional(),
  detail: readOperation
    .extend({
      in_list: z.boolean().optional().describe("The App has no route for one record, so the list is searched."),
    })
    .refine(({ in_list, path }) => !(in_list && path), 'With "in_list", the list\'s route is used. Leave out "path"')
    .refine(({ in_list, tool }) => !(in_list && tool), 'With "in_list", the list\'s tool is used. Leave out "tool"')
    .optional(),
  create: operation.optional(),
  update: operation
    .extend({
      replaces: z.boolean().optional().describe("Whether the App clears the fields that a body leaves out."),
      carry_if_valid: z
        .array(name)
        .optional()
        .describe(
          "With replaces: optional properties that are left out where the input schema refuses the record's value.",
        ),
    })
    .optional(),
  delete: operation.optional(),
});

const descriptor = z.strictObject({
  title: z.string().optional(),
  title_key: name.optional().describe("The title's key in translations."),
  description: z.string().optional(),
  description_key: name.optional().describe("The description's key in translations."),
  display_field: name.optional().describe('The field that names a record, or a template: "{first} {last}".'),
  url_field: name.optional().describe('The field with the record\'s address, or a template: "/issues/{id}".'),
  fields: z.record(name, field).optional(),
  mutation: z
    .strictObject({ create_input_schema: jsonObject.optional(), update_input_schema: jsonObject.optional() })
    .optional()
    .describe("JSON Schemas (2020-12) for input. A create or update without one is unsupported."),
  actions: z.array(withAddress(action)).optional(),
});

const filter = z.strictObject({
  param: name.optional().describe("The query parameter, or a JSON Pointer into the body. Default: the filter's name."),
  description: z.string().optional(),
  schema: jsonObject.optional().describe("JSON Schema for the value. Default: a string."),
  join: z.string().min(1).optional().describe("Send a list as one value, joined with this."),
  verify: z
    .strictObject({ field: name, all: z.boolean().optional().describe("It must hold every value, not just one.") })
    .optional()
    .describe(
      "For an App that ignores an unknown value: the list is refused unless this field of each record holds it.",
    ),
});

const list = z.strictObject({
  query: query.optional().describe("Always sent, unless a filter or a sort sets the same parameter."),
  filters: z.record(name, filter).optional(),
  sorts: z
    .record(name, z.strictObject({ asc: query.optional(), desc: query.optional() }))
    .optional()
    .describe("For each sort and direction, the query parameters to send."),
  search: z.strictObject({ param: name }).optional(),
});

const parentMatch = z.record(name, z.string().min(1));

const resource = z.strictObject({
  key,
  parent: name.optional().describe("The key of the Resource under which this one lives."),
  parent_match: z
    .union(
      [parentMatch, z.array(parentMatch).min(1)],
      "Give fields with their patterns, or a list of such alternatives",
    )
    .optional()
    .describe(
      "Fields of a record and what each must be: {name} is a parent parameter, * matches anything. Of a list, one must hold.",
    ),
  ignore_case: z.boolean().optional().describe("The App takes this Resource's ids in any letter case."),
  model: z
    .strictObject({ name, columns: z.array(column).optional() })
    .optional()
    .describe("A Resource without a model is left out."),
  permissions: z
    .strictObject({
      read: permission,
      create: permission.optional(),
      update: permission.optional(),
      delete: permission.optional(),
    })
    .optional()
    .describe("A Resource without permissions is left out."),
  transfer: z.strictObject({ columns: z.array(column) }).optional(),
  descriptor: descriptor.optional(),
  http: http.optional(),
  mcp: mcp.optional(),
  list: list.optional().describe("The filters, sorts and search that the App honours. Any other is refused."),
  operations: operations.optional().describe("Effects, and routes that depart from the controller convention."),
});

const guide = z.strictObject({
  key,
  title: z.string(),
  summary: z.string().optional(),
  steps: z.array(
    z.strictObject({
      text: z.string(),
      work_action: name.optional().describe("An operation's full name, such as contact.update."),
    }),
  ),
});

const notOffered = z.strictObject({
  name: z.string().min(1).describe('What an agent might look for, such as "Attach a file".'),
  description: z.string().optional(),
  reason: z.string().min(1),
});

/** The shape of a Contract. It fills in no defaults, so that a revision's hash covers only what its author wrote. */
export const contractSchema = z.strictObject({
  contract: z.literal(1).describe("The version of this format."),
  key: key.describe("Names the App, and starts each of its permissions."),
  name,
  description: z.string().optional(),
  protocol: z.enum(PROTOCOLS).optional().describe("mcp for an MCP server. Default: http."),
  namespace: name.optional().describe("The model Contact pairs with the controller <namespace>.ContactController."),
  disabled: z.boolean().optional().describe("Pauses all calls to the App. Not part of a revision."),
  context: z.array(name).optional().describe("Path parameters that only a Connection may fill."),
  http: http.optional(),
  mcp: mcp.optional(),
  pinned_tools: z.array(pinnedTool).optional().describe("mcp: the server's tools as they were reviewed."),
  who_am_i: whoAmI.optional(),
  routes: z
    .array(z.strictObject({ method, path, controller: name }))
    .optional()
    .describe("The App's routes, from which operations are found by the controller convention."),
  resources: z.array(resource).optional(),
  tools: z.array(withAddress(tool)).optional().describe("Calls that belong to no Resource."),
  navigation: z.strictObject({ permission: permission.optional() }).optional(),
  guides: z.array(guide).optional().describe("Explain work of several steps. They grant and run nothing."),
  not_offered: z.array(notOffered).optional().describe("What the App can do and agents cannot. A search says why."),
  translations: z.record(name, z.record(name, z.string())).optional().describe("Texts by locale, then by key."),
  imported: z
    .record(z.string(), z.string())
    .optional()
    .describe("Written by import, so that a second import can tell your edits. Leave it as it is."),
});

export type Contract = Omit<z.output<typeof contractSchema>, "disabled">;
export type DeclaredResource = z.output<typeof resource>;
export type DeclaredField = z.output<typeof field>;
export type DeclaredAction = z.output<typeof action>;
export type NotOffered = z.output<typeof notOffered>;
export type DeclaredHttp = z.output<typeof http>;
export type DeclaredQuery = z.output<typeof query>;
/** Whatever a standard operation, an action or a tool declares. */
export type DeclaredCall = Partial<DeclaredAction> & {
  replaces?: boolean;
  count_path?: string;
  in_list?: boolean;
  carry_if_valid?: string[];
};
