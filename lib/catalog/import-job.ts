import { z } from "zod";
import type { Server } from "@/lib/contract/schema/mcp";
import { hintsSchema } from "@/lib/importer/hints";
import type { McpImportOptions } from "@/lib/importer/mcp/import";
import type { ImportOptions } from "@/lib/importer/openapi/import";
import { noteSchema } from "@/lib/importer/report";
import type { ErrorCode, Issue } from "@/lib/platform/errors";
import { contractJsonSchema } from "./revisions";

export const importAnswerSchema = z.object({
  contract_json: contractJsonSchema,
  whole_json: contractJsonSchema.nullable().describe('With "into": the same, and the Resources not chosen before.'),
  hints: hintsSchema,
  notes: z.array(noteSchema),
  replaces: z.string().nullable().describe('The revision of the App named by "into".'),
});
export type ImportAnswer = z.output<typeof importAnswerSchema>;

/** What the import's thread is given, and what it gives back. */
export type Job = { text: string; options: ImportOptions } | { server: Server; options: McpImportOptions };
export type Outcome = Omit<ImportAnswer, "replaces"> | { code: ErrorCode; detail: string; issues: readonly Issue[] };
