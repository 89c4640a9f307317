import { z } from "zod";
import { EFFECTS } from "@/lib/contract/schema/effects";
import { Scope } from "@/lib/platform/database/rows";
import { nameSchema, text } from "@/lib/platform/schemas";

const bindingSchema = z
  .strictObject({
    crn: text(300).optional().describe("A fixed binding: the name or CRN of the one Connection to use."),
    app: nameSchema.optional().describe("A scoped binding: the App that the assigned Connection must belong to."),
    scope: z.enum(Scope).optional(),
    key: nameSchema.optional().describe("The key of the Assignments to look among."),
  })
  .refine(
    ({ crn, app, scope, key }) => (crn ? !scope && !key : app && scope && key),
    'Give either "crn", or all of "app", "scope" and "key".',
  );

const toolSchema = z.strictObject({
  name: text(100).min(1),
  version: text(100),
  description: text(5_000).optional(),
  max_effect: z.enum(EFFECTS),
  needs: z.array(z.strictObject({ binding: nameSchema, kind: z.literal("service"), ops: z.array(text(200)) })),
});

/** What an agent is made of. Each change of it is a Deployment. */
export const manifestSchema = z.strictObject({
  description: text(2_000).optional(),
  policies: z.array(nameSchema).default([]),
  bindings: z.record(nameSchema, bindingSchema).default({}),
  tools_only: z.boolean().default(false).describe("True: every call must name one of `tools`."),
  tools: z.array(toolSchema).default([]),
});
export type Manifest = z.output<typeof manifestSchema>;
export type DeclaredBinding = z.output<typeof bindingSchema>;

/** For each App that a Deployment uses, by key, the hash of its revision. */
export type ContractPins = Record<string, string>;
