import { z } from "zod";
import { json, jsonPointer, name } from "./parts";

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
  write_only: z.boolean().optional().describe("Can be written, and never read back."),
  unordered: z.boolean().optional().describe("A list whose order means nothing."),
});
