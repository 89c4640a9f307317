import { z } from "zod";
import type { MemberContext } from "@/lib/access/member";
import { key } from "@/lib/contract/schema/parts";
import type { Services } from "@/lib/services";
import { documentUrlSchema, fetchDocument } from "./fetch-document";
import type { ImportAnswer } from "./import-job";
import { runImport } from "./run-import";

export const importRequestSchema = z
  .strictObject({
    text: z.string().optional().describe("Swagger 2.0, or OpenAPI 3.0 or 3.1, in JSON or YAML."),
    url: documentUrlSchema.optional(),
    key: key.optional().describe("The new App's key. Default: one made from the document's title."),
    into: key.optional().describe("An App to bring up to date, whose edits are kept."),
  })
  .refine(({ text, url }) => (text === undefined) !== (url === undefined), 'Give either "text" or "url".');

export function importDocument(
  context: Services & MemberContext,
  input: z.output<typeof importRequestSchema>,
): Promise<ImportAnswer> {
  return runImport(context, input.into, async (into) => ({
    text: input.url === undefined ? (input.text ?? "") : await fetchDocument(context, input.url),
    options: { key: input.key, into, limits: context.config.limits },
  }));
}
