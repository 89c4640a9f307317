import { z } from "zod";
import { callShape, http, json, jsonObject, jsonPointer, name, pagination, probe } from "./parts";

export const HINTS = ["readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint"] as const;

export const pinnedTool = z.strictObject({
  name,
  description: z.string().optional(),
  input_schema: jsonObject,
  hints: z
    .strictObject({
      readOnlyHint: z.boolean().optional(),
      destructiveHint: z.boolean().optional(),
      idempotentHint: z.boolean().optional(),
      openWorldHint: z.boolean().optional(),
    })
    .optional()
    .describe("As the server gave them. They decide nothing, but a change of one pauses the tool."),
});
export type PinnedTool = z.output<typeof pinnedTool>;

const toolSchema = pinnedTool.extend({ output_schema: jsonObject.optional() });
/** A tool as its server lists it. */
export type Tool = z.output<typeof toolSchema>;

export const serverSchema = z.strictObject({ name: z.string(), tools: z.array(toolSchema).readonly() });
export type Server = z.output<typeof serverSchema>;

const resultTest = z
  .strictObject({
    error: z.string().min(1).optional().describe("The server reports an error, whose words contain this."),
    text: z.string().min(1).optional().describe("The result's text starts with this."),
    at: jsonPointer.optional().describe("The result has a value here."),
    equals: json.optional().describe("With at: the value that it must be."),
  })
  .refine(({ error, text, at }) => (error ?? text ?? at) !== undefined, 'Give "error", "text" or "at"')
  .refine(({ at, equals }) => equals === undefined || at !== undefined, '"equals" needs "at"');
export type ResultTest = z.output<typeof resultTest>;

const resultTests = z.array(resultTest).min(1).optional();

export const mcp = http
  .pick({ records_at: true, record_at: true, total_at: true, error_at: true, declared_only: true })
  .extend({
    result: z
      .enum(["structured", "json", "rows", "lines", "text"])
      .optional()
      .describe("Which form of a result is read. Default: structured content, else JSON text, else plain text."),
    text_field: name.optional().describe("text, lines: the field of a record that holds the text. Default: text."),
    input_at: jsonPointer.optional().describe("Where the arguments hold the input. A 0 makes a list: /entities/0."),
    pagination: pagination
      .omit({ next_at: true })
      .extend({ style: pagination.shape.style.exclude(["link", "next_url"]) })
      .optional()
      .describe("How lists are paged. Default: none."),
    success: http.shape.success.describe("A call has failed, and written nothing, if another value is here."),
    failure: resultTests.describe("Results by which the server says no, having written nothing."),
    absent: resultTests.describe("Results which mean that there is no such record, or that a list is empty."),
    throttled: resultTests.describe("Results by which the server asks for a later try, having written nothing."),
    conflict: resultTests.describe("Results by which the server refuses a version_field that is out of date."),
  })
  .describe("How the tools talk. A Resource overrides its App key by key, and an operation its Resource.");
export type DeclaredMcp = z.output<typeof mcp>;

const toolCall = {
  tool: name.optional().describe("mcp: the name of the pinned tool to call."),
  arguments: jsonObject
    .optional()
    .describe('mcp: always sent. At any depth, "{name}" is that parameter and "{input.name}" that part of the input.'),
  mcp: mcp.optional(),
};

/** What a standard operation, an action and an App's tool can declare, in either protocol. */
export const anyCallShape = {
  ...callShape,
  ...toolCall,
  options: z.array(name).optional().describe("mcp: properties of the input that are no fields of the record."),
  probe: probe
    .partial({ path: true })
    .extend(toolCall)
    .optional()
    .describe("reconcilable: the read that looks for the marker."),
};
