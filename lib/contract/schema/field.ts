import { z } from "zod";
import { json, jsonPointer, name } from "./parts";

/** The ways in which an App may respell a value. Of two that would do, the earlier one is offered. */
export const COMPARISONS = ["text", "number", "line_ends", "trim", "ignore_case", "color", "date", "empty"] as const;
export type Comparison = (typeof COMPARISONS)[number];

const comparison = z.enum(COMPARISONS);

export const field = z.strictObject({
  type: name.optional().describe("string, integer, number, boolean, array or object."),
  format: name.optional().describe("Such as date-time, whose values are compared as instants."),
  enum: z.array(json).optional(),
  nullable: z.boolean().optional(),
  label: z.string().optional(),
  label_key: name.optional().describe("The label's key in translations."),
  description: z.string().optional(),
  description_key: name.optional().describe("The description's key in translations."),
  references: name.optional().describe("The key of the Resource whose id this field holds."),
  name_at: jsonPointer.optional().describe("With references: where this record itself holds the other one's name."),
  relationship: name.optional().describe("jsonapi: write the field as a relationship to records of this type."),
  hidden: z.boolean().optional().describe("Never described, returned, filtered on, written, stored or shown."),
  volatile: z.boolean().optional().describe("Changes by itself, so the stale check ignores it."),
  read_at: jsonPointer.optional().describe("Where a record holds the value. * stands for each item of a list."),
  read_keys: z.array(name).min(1).optional().describe("Of an embedded record, the keys that are written and compared."),
  write_only: z.boolean().optional().describe("Can be written, and never read back."),
  unordered: z.boolean().optional().describe("A list whose order means nothing."),
  compare: z
    .union([comparison, z.array(comparison)])
    .optional()
    .describe("The differences of spelling that do not count, such as 150 and 150.00."),
  merge_by: name.optional().describe("A list that the App merges by this key, so a write leaves other items alone."),
  absent_when_unset: z.boolean().optional().describe("A record leaves it out when it has no value."),
  clear_with: json.optional().describe("What is sent in place of null, to clear it."),
  appends: z.boolean().optional().describe("What is written is added, as a note is, and overwrites nothing."),
  follows: z.array(name).optional().describe("The App changes it when one of these fields is written."),
});
