import { z } from "zod";

export const credentialSchema = z.object({
  type: z.enum(["bearer", "header", "query", "basic"]),
  name: z.string().optional(),
  prefix: z.string().optional(),
});
export type Credential = z.output<typeof credentialSchema>;

export const hintsSchema = z.object({
  base_url: z.string().describe("The document's own address for the API. It may be only a path, or empty."),
  credential: credentialSchema.nullable().describe("A Connection's secret, without its values."),
  headers: z.record(z.string(), z.string()).describe("Headers that the App requires, with known values."),
  needed_headers: z.array(z.string()).describe("Headers that most operations require, with no known value."),
  reserved_params: z.array(z.string()),
});
/** What a document says about a Connection to its App. */
export type Hints = z.output<typeof hintsSchema>;

export const NO_HINTS: Hints = { base_url: "", credential: null, headers: {}, needed_headers: [], reserved_params: [] };
