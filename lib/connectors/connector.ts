import { z } from "zod";
import type { Operation, Resource, Target } from "@/lib/contract/catalog";
import type { ListArguments } from "@/lib/contract/records/list-arguments";
import { errorCodeSchema, Problem } from "@/lib/platform/errors";
import type { Json, JsonObject } from "@/lib/platform/json";
import { jsonSchema } from "@/lib/platform/schemas";

/** An operation, and the place in the App that it is aimed at. */
export interface Call {
  readonly resource: Resource;
  readonly operation: Operation;
  readonly target: Target;
}

export interface Write extends Call {
  /** The write's idempotency key, and the value that its probe looks for. */
  readonly marker: string;
}

/** A record as the App gave it, hidden fields included. It must pass through `visibleRecord` before anyone sees it. */
export interface RawRecord {
  readonly raw: JsonObject;
  /** The App's name for this state of the record, on which a write can be made conditional. */
  readonly version: string | null;
}

/** A place in a list. Only the connector that made it can read it. */
export type Position = JsonObject;

export interface PageRequest {
  readonly limit: number;
  readonly position: Position | null;
  /** Asked once for each record, in order. The page ends before the first that does not fit. */
  fits?(record: JsonObject): boolean;
  /** The whole list is being read, so a page ends where the App's does and none is asked for twice. */
  readonly isScan?: boolean;
}

export type Page = {
  records: JsonObject[];
  next: Position | null;
  total?: number;
  /** On the last page: how many records the total counts that the App never gave. */
  missing?: number;
};

export interface List {
  /** Equal for lists that ask the App the same, so that a cursor can be tied to its list. */
  readonly identity: Json;
  readPage(request: PageRequest & { target: Target }): Promise<Page>;
}

export interface ProbeResult {
  /** The record that carries the marker. */
  readonly marked: JsonObject | null;
  /** Where none does: how many records came instead. An App that obeys the probe's filter gives none. */
  readonly others: number;
}

/** A write in the form of its protocol. It holds no secret, so a Step stores it and the Plan's hash covers it. */
export type Payload = JsonObject;

/** A payload as a reviewer sees it under "Raw request". */
export type RawRequest = { method: string; path: string; body: string | null };

export const outcomeSchema = z.enum([
  /** No byte left. */
  "not_sent",
  /** The App asked for fewer requests. */
  "throttled",
  /** The record was not in the version that the write was made conditional on. */
  "conflict",
  /** The App said no. */
  "refused",
  /** The App said yes. */
  "accepted",
  /** The App will do it later. */
  "pending",
  /** Anything else: the App may or may not have acted. */
  "ambiguous",
]);
export type Outcome = z.output<typeof outcomeSchema>;

/** A key of the Contract, and the value with which an answer like this one would have been understood. */
const clueSchema = z.object({ key: z.enum(["success", "record_at", "if_match"]), value: jsonSchema });
export type Clue = z.output<typeof clueSchema>;

/** What is kept of an App's answer, with secrets and hidden fields already gone. */
export const evidenceSchema = z.object({
  /** The protocol's own code for the answer. It is for people to read: only the outcome decides anything. */
  status: z.number().optional(),
  result: jsonSchema.optional(),
  recordId: z.string().optional(),
  error: z.object({ code: errorCodeSchema, detail: z.string() }).optional(),
  retryAfterSeconds: z.number().optional(),
  /** On a refusal: the App may only be busy with an earlier attempt of the same write. */
  mayBeBusy: z.boolean().optional(),
  clue: clueSchema.optional(),
});
export type Evidence = z.output<typeof evidenceSchema>;

export type SendResult = Evidence & { outcome: Outcome };

/** The App does not accept the Connection's credential at all. */
export class CredentialRefused extends Problem {}

/** The App does not let this user make the call. Some Apps say the same of a wrong credential. */
export class Barred extends Problem {}

/** A test read got a 404 or a redirect. Some Apps answer so to a stranger, for what is private. */
export class NotThere extends Problem {}

/** The App asks for fewer requests, and will answer the same read later. */
export class Throttled extends Problem {}

/** A write for which nothing is left to do but send it. */
export interface Sender {
  /** The payload with the record's version filled in, where the operation sends one. */
  readonly payload: Payload;
  /** Sends once, whatever happens. */
  send(): Promise<SendResult>;
}

/**
 * One Connection as one caller reaches it, in the gateway's own terms. It does not authorize: whoever opens one has.
 * A read that fails throws a Problem.
 */
export interface Connector {
  /** Throws where the Contract does not declare one of the arguments. */
  list(call: Omit<Call, "target">, args: ListArguments): List;
  /** Null where the App has no such record. */
  readRecord(detail: Call): Promise<RawRecord | null>;
  /** Runs a read-only action, and gives its result without hidden fields. */
  readAction(call: Call, input: JsonObject): Promise<Json>;
  /** Looks for a write's marker. An answer of the wrong shape throws: to take it for "none" could send a write twice. */
  probe(write: Write): Promise<ProbeResult>;
  /** Reads a list's first record, or runs a read-only action. Its Problems are worded for the Connection's owner. */
  testRead(call: Call): Promise<Page | null>;

  /** Throws where it is known that a write would not be sent, so that nobody reviews it in vain. */
  requireCallable(operation: Operation): Promise<void>;
  /** Sends nothing. `current` is the record that a replacing update must carry values over from. */
  prepare(write: Write, input: JsonObject, current: JsonObject | null): Payload;
  /** Does all that can fail before sending, so that it can come before the mark. */
  sender(write: Write, payload: Payload, current: RawRecord | null): Promise<Sender>;

  /** A key for a record on which two Connections to one App agree. */
  recordKey(resource: Resource, target: Target): string;
}
