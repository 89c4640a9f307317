import { z } from "zod";
import { reasonSchema } from "@/lib/plans/item";
import { jsonObjectSchema, text } from "@/lib/platform/schemas";

/** Arguments that several tools share, so that each is described the same way everywhere. */
export const resource = z.string().describe('A name from data_catalog, such as "notes.note".');
export const id = text(2_000).describe(
  "The record's id. data_describe says which fields make it, or that there is none.",
);
export const parent = z
  .record(z.string(), text(2_000))
  .optional()
  .describe('For a nested Resource: a value for each of data_describe\'s parent.params, such as {"note": "7"}.');
export const action = z.string().describe("An action's key from data_describe.");
export const input = jsonObjectSchema
  .optional()
  .describe("The values to send, as an object that fits the operation's input_schema from data_describe.");
export const fields = z.array(z.string()).optional().describe("Only these fields, for a smaller result.");
export const filter = jsonObjectSchema
  .optional()
  .describe('Filter names and their values, such as {"status": "draft"}.');
export const search = z
  .string()
  .optional()
  .describe("Text to search for, where data_describe says that search is supported.");
export const limit = z
  .int()
  .min(1, "Must be 1 or more.")
  .optional()
  .describe("The most to give in one page. Follow next_cursor for more.");
export const cursor = z
  .string()
  .optional()
  .describe("The next_cursor of the last result, with the same other arguments.");
export const reason = reasonSchema
  .optional()
  .describe("Why, in a sentence, for the person who reviews it. It is never sent to the App.");
export const dedupe_key = z
  .string()
  .optional()
  .describe("Your own name for this write. Sending it again gives the same Plan instead of a second one.");
export const replaces = text(100)
  .optional()
  .describe("To correct one of your Plans that still awaits review: its id. All of it is cancelled for this one.");
export const plan_id = text(100).describe("The id of one of your Plans.");
