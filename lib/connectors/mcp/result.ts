import { errorWords, visibleResult } from "@/lib/connectors/shared/answer";
import { declaredVerdict } from "@/lib/connectors/shared/verdict";
import type { Dialect, Operation, Resource } from "@/lib/contract/catalog";
import { dropHidden } from "@/lib/contract/hidden";
import { visibleRecord } from "@/lib/contract/records/record";
import { recordId } from "@/lib/contract/records/target";
import type { ResultTest } from "@/lib/contract/schema/mcp";
import { canonicalText, valueAt } from "@/lib/contract/values";
import { isObject, type Json, type JsonObject } from "@/lib/platform/json";
import type { ToolResult } from "./session";

/** A tool's result in the form that the Contract reads. */
export interface Answer {
  readonly isError: boolean;
  /** All its text. */
  readonly text: string;
  /** Null where it holds nothing. */
  readonly body: Json;
  /** The body that the Contract's tests look into: JSON, whatever form its records have. */
  readonly json: Json;
  readonly leftOut: readonly string[];
}

const isContainer = (value: Json): boolean => typeof value === "object" && value !== null;

/** Frameworks wrap a tool's plain text, as in `{"result": "…"}`. That adds nothing to the text. */
function isWrappedText(structured: Json, text: string): boolean {
  return isObject(structured) && Object.keys(structured).length === 1 && Object.values(structured)[0] === text;
}

/** The text as JSON, as rows, or as it is. */
function parseTexts({ texts, parse }: ToolResult, text: string): Json {
  if (texts.length <= 1) return /^\s*[[{]|^\s*(null|true|false)?\s*$/.test(text) ? parse(text) : text;
  const blocks = texts.map(parse);
  const data = blocks.filter(isContainer);
  if (data.length === 0) return text;
  // Beside one block of JSON, the others are remarks such as "Found 3 rows". As text, JSON could not lose hidden fields.
  return data.length === 1 ? (data[0] ?? null) : data;
}

export function answerOf(result: ToolResult, { result: form, text_field = "text" }: Dialect): Answer {
  const { isError, structured, texts, leftOut } = result;
  const text = texts.join("\n");
  const isStructured = structured !== undefined && !isWrappedText(structured, text);
  const usual = (): Json => (isStructured ? structured : parseTexts(result, text));
  const answer = (body: Json, json: Json = body): Answer => ({ isError, text, body, json, leftOut });
  if (isError) return answer(usual());
  switch (form) {
    case undefined:
      return answer(usual());
    case "structured":
      return answer(structured ?? parseTexts(result, text));
    case "json":
      return answer(parseTexts(result, text));
    case "rows": {
      const rows = texts
        .map(result.parse)
        .filter((row) => row !== null)
        .flat();
      return answer(rows, rows.length === 1 ? (rows[0] ?? null) : rows);
    }
    case "lines":
      return answer(
        text.split(/\r?\n/).flatMap((line) => (line.trim() ? [{ [text_field]: line }] : [])),
        structured ?? null,
      );
    case "text":
      return answer(texts.length > 0 ? { [text_field]: text } : null, structured ?? null);
  }
}

/** An error of the protocol, as the Contract's tests see it. */
export function errorAnswer(words: string): Answer {
  return { isError: true, text: words, body: words, json: null, leftOut: [] };
}

function holds({ error, text, at, equals }: ResultTest, answer: Answer): boolean {
  const found = at === undefined ? undefined : valueAt(answer.json, at);
  const isThere =
    equals === undefined
      ? (found ?? null) !== null
      : found !== undefined && canonicalText(found) === canonicalText(equals);
  return (
    (error === undefined || (answer.isError && answer.text.toLowerCase().includes(error.toLowerCase()))) &&
    (text === undefined || answer.text.trimStart().startsWith(text)) &&
    (at === undefined || isThere)
  );
}

export type Verdict = "throttled" | "conflict" | "absent" | "failure";

/** Which of the Contract's tests an answer meets. The narrower ones come first. */
export function verdictOf(http: Dialect, answer: Answer): Verdict | null {
  const kinds: Verdict[] = ["throttled", "conflict", "absent", "failure"];
  const met = kinds.find((kind) => http[kind]?.some((test) => holds(test, answer)));
  return met ?? (declaredVerdict({ http }, answer.json) === false ? "failure" : null);
}

export function wordsOf(resource: Resource, http: Dialect, { json, text }: Answer): string {
  return errorWords(isContainer(json) ? dropHidden(resource.dropped, json) : text, http.error_at);
}

const isRecords = (value: Json | undefined): value is JsonObject[] => Array.isArray(value) && value.every(isObject);

/** The raw records of an answer, or null if it holds no list of them. */
export function recordsIn(resource: Resource, { body }: Answer, at: string): JsonObject[] | null {
  const found = body === null ? null : valueAt(body, at);
  if (found === null) return [];
  if (isRecords(found)) return found;
  if (at !== "" || !isObject(found)) return null;
  // One row alone looks like an envelope.
  if (recordId(resource, found) !== null) return [found];
  const lists = Object.values(found).filter(isRecords);
  const filled = lists.filter((list) => list.length > 0);
  return lists.length > 0 && filled.length <= 1 ? (filled[0] ?? []) : null;
}

/** The record within an envelope or a list of one. Null where that is empty, and undefined where it holds none. */
function unwrap(resource: Resource, value: Json | undefined): JsonObject | null | undefined {
  if (value === null || value === undefined) return value;
  if (Array.isArray(value)) return value.length > 1 ? undefined : unwrap(resource, value[0] ?? null);
  if (!isObject(value)) return undefined;
  const keys = Object.keys(value);
  if (keys.length === 0) return null;
  if (recordId(resource, value) !== null || keys.some((key) => resource.fields.has(key))) return value;
  const inner = Object.values(value).map((member) =>
    keys.length === 1 || isContainer(member) ? unwrap(resource, member) : undefined,
  );
  const records = inner.filter(isObject);
  if (records.length === 1) return records[0];
  if (inner.length > 0 && inner.every((each) => each === null)) return null;
  return resource.fields.size === 0 && records.length === 0 ? value : undefined;
}

/** The raw record of an answer. Null where it says that there is none, and undefined where it holds something else. */
export function recordIn(resource: Resource, { record_at }: Dialect, { body }: Answer): JsonObject | null | undefined {
  const list = record_at.endsWith("/0") ? valueAt(body, record_at.slice(0, -2)) : undefined;
  return Array.isArray(list) && list.length === 0 ? null : unwrap(resource, valueAt(body, record_at));
}

/** A write may answer `{"ok": true}`, so only an object with an id counts as its record. */
export function writtenRecord(resource: Resource, { http }: Operation, answer: Answer): JsonObject | null {
  const record = resource.idParams.length > 0 ? recordIn(resource, http, answer) : null;
  return record && recordId(resource, record) !== null ? record : null;
}

/** What a write, an action or a tool gives back. */
export function shownResult(resource: Resource, operation: Operation, answer: Answer): Json {
  const { body, leftOut } = answer;
  const record = writtenRecord(resource, operation, answer);
  if (record) return visibleRecord(resource, record);
  const result = visibleResult(resource, operation, valueAt(body, operation.http.record_at) ?? body);
  return leftOut.length > 0 ? { result, left_out: [...leftOut] } : result;
}
