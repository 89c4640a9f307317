import { z } from "zod";
import type { MemberContext } from "@/lib/access/member";
import { readContract } from "@/lib/bindings/contracts";
import { compileContract } from "@/lib/contract/compile/compile";
import { supportOf, supportSchema } from "@/lib/contract/compile/support-report";
import { compareRevisions, differenceSchema } from "@/lib/contract/schema/compare-revisions";
import { parseSource } from "@/lib/contract/schema/source";
import { Problem } from "@/lib/platform/errors";
import { hashOf } from "@/lib/platform/hash";
import { isObject, type Json, stringifyJson } from "@/lib/platform/json";
import { issueSchema } from "@/lib/platform/schemas";
import type { Services } from "@/lib/services";
import { documentUrlSchema, fetchDocument } from "./fetch-document";
import { contractJsonSchema } from "./revisions";

/** Reading YAML with its positions holds the server's one thread. The command does it on the author's own machine. */
const LONGEST_TEXT = 2 * 1024 * 1024;

export const contractSourceSchema = z
  .strictObject({ text: z.string().optional().describe("YAML or JSON."), url: documentUrlSchema.optional() })
  .refine(({ text, url }) => (text === undefined) !== (url === undefined), 'Give either "text" or "url".');

const candidateSchema = supportSchema.extend({
  key: z.string(),
  name: z.string(),
  contract_json: contractJsonSchema,
  revision: z.string(),
  replaces: z.string().nullable().describe("The revision in use. Null for a new App."),
  differences: z.array(differenceSchema),
});
export type Candidate = z.output<typeof candidateSchema>;

export const contractCheckSchema = z.object({
  faults: z.array(issueSchema.extend({ line: z.int(), column: z.int() })),
  candidate: candidateSchema.nullable().describe("Null when there are faults."),
});
export type ContractCheck = z.output<typeof contractCheckSchema>;

/** What saving a Contract would change. It changes nothing. */
export async function checkContract(
  context: Services & MemberContext,
  { text: given = "", url }: z.output<typeof contractSourceSchema>,
): Promise<ContractCheck> {
  const { db, config } = context;
  const text = url === undefined ? given : await fetchDocument(context, url);
  if (text.length > LONGEST_TEXT) {
    const cure = 'Put it under "apps" in a configuration, and use `countersign apply`.';
    throw new Problem("too_large", `A Contract that is loaded here has at most ${LONGEST_TEXT} characters. ${cure}`);
  }
  const parsed = parseSource(text, config.limits);
  if (!parsed.ok) return { faults: parsed.issues, candidate: null };
  const { value, locate } = parsed.value;
  const other = otherKindOf(value);
  if (other) return { faults: locate([{ path: "", message: other }]), candidate: null };
  const compiled = compileContract(value);
  if (!compiled.ok) return { faults: locate(compiled.issues), candidate: null };

  const { contract, app } = compiled.value;
  const row = await db.app.findFirst({ where: { key: app.key, removedAt: null } });
  const candidate = {
    ...supportOf(app),
    key: app.key,
    name: app.name,
    contract_json: stringifyJson(contract as Json),
    revision: hashOf(contract),
    replaces: row?.revision ?? null,
    differences: row ? compareRevisions(await readContract(db, row.id, row.revision), contract) : [],
  };
  return { faults: [], candidate };
}

function otherKindOf(document: Json): string | null {
  if (!isObject(document)) return 'This is not a Contract, which starts with "contract: 1".';
  if (document.openapi ?? document.swagger) return 'This is an OpenAPI document. Import it under "Connect an App".';
  return document.apps ? 'This is a configuration. Apply it under "Configuration", or give one entry of "apps".' : null;
}
