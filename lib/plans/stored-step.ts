import { z } from "zod";
import {
  type Evidence,
  evidenceSchema,
  type Outcome,
  outcomeSchema,
  type SendResult,
} from "@/lib/connectors/connector";
import { classifyFirstFormatRefusal } from "@/lib/connectors/protocols";
import { PROTOCOLS } from "@/lib/contract/catalog";
import type { AttemptOutcome, AttemptRow } from "@/lib/platform/database/rows";
import { errorCodeSchema } from "@/lib/platform/errors";
import { type Json, type JsonObject, parseJson, stringifyJson } from "@/lib/platform/json";
import { jsonObjectSchema, jsonSchema } from "@/lib/platform/schemas";
import { stepRefSchema } from "./item";

// Values are stored as JSON text: `jsonb` would reorder keys, and refuse U+0000. Only `column` reads it.

/** The format of the Steps that this version writes. */
export const STEP_FORMAT = 2;

const lineSchema = z.object({
  field: z.string(),
  merge_by: z.string().optional().describe("The App merges this list by this key. Only the items concerned are given."),
  item_names: z.record(z.string(), z.string()).optional().describe("The names of those items, by their key."),
});

export const changeSchema = lineSchema.extend({
  before: jsonSchema.optional().describe("Absent where the old value cannot be read, or nothing is overwritten."),
  after: jsonSchema.optional().describe("Absent where the record is deleted."),
  appended: z.literal(true).optional().describe("It is added to what is there, as a note is."),
  option: z.literal(true).optional().describe("It is an option of the call, and no field of the record."),
});

export const mismatchSchema = lineSchema.extend({
  expected: jsonSchema,
  actual: jsonSchema,
  outside_diff: z
    .literal(true)
    .optional()
    .describe("The diff did not show it, yet it changed as the Step ran. `expected` is what it held just before."),
});

const idOrRef = z.union([z.string(), stepRefSchema]);

/** What an approval covers. The Plan's hash is taken over the stored text, so no upgrade ever rewrites it. */
const contentSchema = z.object({
  /** The first format has neither this key nor `protocol`. */
  format: z.literal([1, STEP_FORMAT], "A newer version of Countersign stored this Step.").default(1),
  protocol: z.enum(PROTOCOLS).default("http"),
  id: idOrRef.nullable(),
  /** All parent parameters, those that the Connection fixes included. */
  parent: z.record(z.string(), idOrRef),
  context: jsonObjectSchema,
  /** The Connection's header templates, as they were filled. Version 0.1.0 did not keep them. */
  acting_as: z.record(z.string(), z.string()).optional(),
  input: jsonObjectSchema,
  after: z.array(z.int()),
  /** The connector's payload. It is sent as it stands, unless it waits for the results of earlier Steps. */
  request: jsonObjectSchema,
  changes: z.array(changeSchema),
  /** Each field that the request writes, with the value that it should then hold. */
  written: jsonObjectSchema,
  /** The optional properties that a replacing update leaves out, because the record does not hold them. */
  omitted: z.array(z.string()).optional(),
  /** The record's fields that earlier Steps will change, or true for all. Rules cannot know these yet. */
  unsettled: z.union([z.array(z.string()), z.literal(true)]),
});
export type StepContent = z.output<typeof contentSchema>;

const stepErrorSchema = z.object({
  code: z.enum([...errorCodeSchema.options, "stale", "unknown", "skipped", "pending"]),
  detail: z.string(),
});
export type StepError = z.output<typeof stepErrorSchema>;

/** A field that changed while a Step ran. It is the Step's own if the Step wrote it, and otherwise a side effect. */
const observationSchema = z.object({
  record: z.string(),
  field: z.string(),
  value: jsonSchema,
  isOwn: z.boolean(),
  /** The old value, where the Step's diff does not give it. Of a merged list, both hold only the items concerned. */
  was: jsonSchema.optional(),
});
export type Observation = z.output<typeof observationSchema>;

/** A record that a Step may change along with its own, with its values before the Step was sent. */
const watchedSchema = z.object({
  record: z.string(),
  resource: z.string(),
  parent: z.record(z.string(), z.string()),
  id: z.string().nullable(),
  values: jsonObjectSchema,
});
export type Watched = z.output<typeof watchedSchema>;

export function encode(value: Json): string;
export function encode(value: Json | undefined): string | undefined;
export function encode(value: Json | undefined): string | undefined {
  return value === undefined ? undefined : stringifyJson(value);
}

type ColumnReader<Name extends string, Value> = {
  (row: Record<Name, string>): Value;
  (row: Record<Name, string | null>): Value | null;
};

export function column<Name extends string, Value>(name: Name, schema: z.ZodType<Value>): ColumnReader<Name, Value> {
  function read(row: Record<Name, string>): Value;
  function read(row: Record<Name, string | null>): Value | null;
  function read({ [name]: text }: Record<Name, string | null>): Value | null {
    if (text === null) return null;
    const { success, data, error } = schema.safeParse(parseJson(text));
    if (!success) throw new Error(`A Step's stored "${name}" cannot be read. ${z.prettifyError(error)}`);
    return data;
  }
  return read;
}

/** Reads the JSON columns of a Step's row. */
export const stored = {
  content: column("content", contentSchema),
  record: column("record", jsonObjectSchema),
  baseline: column("baseline", jsonObjectSchema),
  expected: column("expected", jsonObjectSchema),
  result: column("result", jsonSchema),
  error: column("error", stepErrorSchema),
  mismatches: column("mismatches", z.array(mismatchSchema)),
  drift: column("drift", z.array(changeSchema)),
  watched: column("watched", z.array(watchedSchema)),
  observed: column("observed", z.array(observationSchema)),
};

/** One try at sending a Step. */
export interface Attempt extends Pick<AttemptRow, "startedAt" | "endedAt"> {
  /** Null while in flight, and for good after a crash. */
  readonly outcome: Outcome | null;
  readonly evidence: Evidence;
  /** The record's visible fields just before it. */
  readonly before: JsonObject;
}

/** The column has one value for every kind of no, as the API shows it, and the answer beside it has the exact outcome. */
const OUTCOME_COLUMN: Record<Outcome, AttemptOutcome> = {
  not_sent: "never_left",
  throttled: "refused",
  conflict: "refused",
  refused: "refused",
  accepted: "accepted",
  pending: "pending",
  ambiguous: "ambiguous",
};

export function attemptColumns({ result, ...answer }: SendResult): Pick<AttemptRow, "outcome" | "answer" | "result"> {
  return { outcome: OUTCOME_COLUMN[answer.outcome], answer: encode(answer), result: encode(result) ?? null };
}

export const attemptPayload = column("request", jsonObjectSchema);
const attemptAnswer = column("answer", evidenceSchema.extend({ outcome: outcomeSchema.optional() }));
const attemptBefore = column("before", jsonObjectSchema);

export function parseAttempt(row: AttemptRow): Attempt {
  const answer = attemptAnswer(row) ?? {};
  const isFirstFormat = row.outcome === "refused" && answer.outcome === undefined;
  const { outcome, ...evidence } = isFirstFormat
    ? { ...answer, ...classifyFirstFormatRefusal(answer.status ?? 0) }
    : answer;
  return {
    outcome: outcome ?? (row.outcome === "never_left" ? "not_sent" : row.outcome),
    evidence: row.result === null ? evidence : { ...evidence, result: stored.result(row) },
    before: attemptBefore(row) ?? {},
    startedAt: row.startedAt,
    endedAt: row.endedAt,
  };
}
