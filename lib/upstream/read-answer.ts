import { promisify } from "node:util";
import { brotliDecompress, unzip } from "node:zlib";
import type { AppAnswer } from "@/lib/contract/catalog";
import { type Json, nestsDeeperThan, parseJson } from "@/lib/platform/json";
import type { Limits } from "@/lib/platform/limits";
import type { Redactor } from "./redact";
import type { WireAnswer } from "./transport";

const UNPACKERS = new Map([
  ["gzip", promisify(unzip)],
  ["deflate", promisify(unzip)],
  ["br", promisify(brotliDecompress)],
]);

/** Throws when the body is damaged, or past a limit once unpacked. */
async function bodyOf({ headers, body }: WireAnswer, limits: Limits): Promise<Json> {
  const unpack = body.length > 0 ? UNPACKERS.get(headers["content-encoding"] ?? "") : undefined;
  const text = new TextDecoder().decode(unpack ? await unpack(body, { maxOutputLength: limits.answer_bytes }) : body);
  if (text.trim() === "") return null;
  if (/^\s*[[{]/.test(text) && nestsDeeperThan(text, limits.document_nesting))
    throw new RangeError("Nested too deeply");
  try {
    return parseJson(text);
  } catch {
    // Errors in particular come as plain text or HTML, whatever the Content-Type says.
    return text;
  }
}

/** The one way in for what an App says, so nothing behind it can hold an echoed secret. */
export async function readAnswer(wire: WireAnswer, redact: Redactor, limits: Limits): Promise<AppAnswer> {
  const headers = Object.fromEntries(Object.entries(wire.headers).map(([name, value]) => [name, redact.text(value)]));
  return { status: wire.status, headers, body: redact.json(await bodyOf(wire, limits)) };
}

/** `Retry-After` is a number of seconds or a date. */
export function retryAfterSeconds({ headers }: AppAnswer): number | undefined {
  const value = headers["retry-after"] ?? "";
  const seconds = /^\d+$/.test(value) ? Number(value) : Math.ceil((Date.parse(value) - Date.now()) / 1000);
  return Number.isFinite(seconds) ? Math.max(0, seconds) : undefined;
}
