import type { Connector } from "@/lib/connectors/connector";
import type { Operation, Target } from "@/lib/contract/catalog";
import { fieldFor, pathValueFault, recordId } from "@/lib/contract/records/target";
import { propertiesOf } from "@/lib/contract/schema/json-schema";
import { bodyParams } from "@/lib/contract/template";
import { segmentsOf, textOf } from "@/lib/contract/values";
import type { Edit } from "@/lib/importer/correction";
import { idCandidates, isSame } from "@/lib/importer/trial/same-record";
import type { TrialReader } from "@/lib/importer/trial/trial";
import { Trying } from "@/lib/importer/trial/trying";
import { Problem } from "@/lib/platform/errors";
import type { JsonObject } from "@/lib/platform/json";

const RECORDS_READ = 25;

/** The edits by which another field fills a parameter, in each tool's arguments that have it. */
function refill({ declared }: Trying, param: string, field: string): Edit[] {
  return Object.entries(declared.operations ?? {}).flatMap(([kind, call]) =>
    bodyParams(call.arguments)
      .filter(({ name }) => name === param)
      .map(({ at }) => ({ path: ["operations", kind, "arguments", ...segmentsOf(at)], value: `{${param}:${field}}` })),
  );
}

/** Reads as agents will, through the connector. `connect` gives it, or throws once the trial's time is up. */
export function toolReader(connect: () => Connector): TrialReader<Trying> {
  async function read({ resource }: Trying, target: Target): Promise<JsonObject | null> {
    const operation = resource.operations.detail as Operation;
    return (await connect().readRecord({ resource, operation, target }))?.raw ?? null;
  }

  /** Prose is one field of a record. JSON is never read so, since no field of it could then be hidden. */
  async function readAsText(trying: Trying, target: Target): Promise<JsonObject | null> {
    const { update } = trying.resource.operations;
    const [written, ...more] = propertiesOf(update.supported ? update.inputSchema : null);
    const text_field = written !== undefined && more.length === 0 ? written : "text";
    const message = `One record is plain text, which is read as its "${text_field}".`;
    const edit = { path: ["operations", "detail", "mcp"], value: { result: "text", text_field } };
    const attempt = new Trying(trying.contract, trying.resource.key);
    attempt.correct(message, edit);
    const found = await read(attempt, target).catch(() => null);
    if (!found || /^\s*[[{]|[\]}]\s*$/.test(String(found[text_field]))) return null;
    trying.correct(message, edit);
    return found;
  }

  async function readInAnyForm(trying: Trying, target: Target): Promise<JsonObject | null> {
    try {
      return await read(trying, target);
    } catch (error) {
      const isOfForm =
        error instanceof Problem && error.code === "app_error" && !trying.declared.operations?.detail?.mcp;
      const found = isOfForm && (await readAsText(trying, target));
      if (found) return found;
      throw error;
    }
  }

  /** A server that does not describe its records leaves the import to guess which field is the id. */
  async function findByAnotherField(trying: Trying, target: Target, listed: JsonObject): Promise<JsonObject | null> {
    const [param, ...more] = trying.resource.idFields;
    if (!param || more.length > 0) return null;
    const type = trying.resource.fields.get(fieldFor(param, listed))?.declared.type;
    for (const field of idCandidates(trying.resource, param, listed)) {
      const id = textOf(listed[field]) ?? "";
      if (pathValueFault(id)) continue;
      const message = `A record is found by its "${field}".`;
      const typed = type ? [{ path: ["descriptor", "fields", field, "type"], value: type }] : [];
      const edits = [...refill(trying, param.name, field), ...typed];
      const attempt = new Trying(trying.contract, trying.resource.key);
      attempt.correct(message, ...edits);
      const found = await read(attempt, { ...target, id }).catch(() => null);
      if (!found || !isSame(listed, found)) continue;
      trying.correct(message, ...edits);
      return found;
    }
    return null;
  }

  return {
    begin: (contract, key) => new Trying(contract, key),
    async list(trying, target) {
      const { resource } = trying;
      const list = connect().list({ resource, operation: resource.operations.list as Operation }, {});
      const { records, missing } = await list.readPage({ target, limit: RECORDS_READ, position: null });
      if (missing) trying.warning = "Its total counts more records than it gave. Declare its paging in the Contract.";
      return records;
    },
    async detail(trying, target, listed) {
      const id = listed ? recordId(trying.resource, listed) : target.id;
      const record = listed && id === null ? null : await readInAnyForm(trying, { ...target, id });
      if (record && (!listed || isSame(listed, record))) return record;
      const found = listed && (await findByAnotherField(trying, target, listed));
      if (found) return found;
      const { tool } = trying.resource.operations.detail as Operation;
      throw new Problem(
        "app_rejected",
        listed
          ? `${tool} does not find a listed record. Check that it reads the same kind of record, and which argument takes the id.`
          : `${tool} found no record.`,
      );
    },
  };
}
