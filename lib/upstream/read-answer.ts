import { promisify, TextDecoder } from "node:util";
import { brotliDecompress, unzip } from "node:zlib";
import { type Json, parseJson } from "@/lib/platform/json";
import { excessOf } from "@/lib/platform/json-text";
import { Lanes } from "@/lib/platform/lanes";
import type { Limits } from "@/lib/platform/limits";
import { type AppAnswer, charsetOf, isSuccess } from "./messages";
import type { Redactor } from "./redact";
import type { WireAnswer } from "./transport";

const UNPACKERS = new Map([
  ["gzip", promisify(unzip)],
  ["deflate", promisify(unzip)],
  ["br", promisify(brotliDecompress)],
]);

/** Decides when a compressed answer is unpacked. */
export type Unpacking = (unpack: () => Promise<Buffer>) => Promise<Buffer>;

const lanes = new Lanes(2);
const TWO_AT_A_TIME: Unpacking = (unpack) => lanes.run("", unpack);

/** To guess at bytes that do not decode would show a false diff, and a replacing update would write it back. */
export class Undecodable extends Error {}

/** Under a name that no standard knows, such as utf8mb4, bytes that are valid UTF-8 are hardly anything else. */
function decoderFor(charset = "utf-8"): TextDecoder {
  try {
    return new TextDecoder(charset, { fatal: true });
  } catch {
    return decoderFor();
  }
}

function decode(bytes: Buffer, wire: WireAnswer): string {
  const decoder = decoderFor(charsetOf(wire.headers["content-type"]));
  try {
    if (decoder.encoding === "utf-8") return decoder.decode(bytes);
    // Unless it streams, Node 20 takes windows-1252 for Latin-1, and loses the euro sign and curly quotes.
    return decoder.decode(bytes, { stream: true }) + decoder.decode();
  } catch (cause) {
    // The status of an error says enough without its words.
    if (!isSuccess(wire)) return "";
    throw new Undecodable("The body is not in its declared charset", { cause });
  }
}

/** JSON where it is that, and otherwise text. Throws a RangeError past a limit. */
export function bodyOf(text: string, redact: Redactor, limits: Limits): Json {
  if (text.trim() === "") return null;
  if (/^\s*[[{]/.test(text) && excessOf(text, { nesting: limits.document_nesting, values: limits.document_values }))
    throw new RangeError("Past a limit");
  let body: Json = text;
  try {
    body = parseJson(text);
  } catch {
    // Errors in particular come as plain text or HTML, whatever the Content-Type says.
  }
  return redact.mayMask(text) ? redact.json(body) : body;
}

/**
 * The one way in for what an App says, so nothing behind it can hold an echoed secret. Throws when the body is damaged,
 * and a RangeError when it is past a limit once unpacked.
 */
export async function readAnswer(
  wire: WireAnswer,
  redact: Redactor,
  limits: Limits,
  unpacking: Unpacking = TWO_AT_A_TIME,
): Promise<AppAnswer> {
  const headers: Record<string, string> = {};
  for (const [name, value] of Object.entries(wire.headers)) headers[name] = redact.text(value);
  const unpack = wire.body.length > 0 && UNPACKERS.get(wire.headers["content-encoding"]?.toLowerCase() ?? "");
  const bytes = unpack ? await unpacking(() => unpack(wire.body, { maxOutputLength: limits.answer_bytes })) : wire.body;
  const text = bytes.length > 0 ? decode(bytes, wire) : "";
  return { status: wire.status, headers, body: bodyOf(text, redact, limits) };
}

/** `Retry-After` is a number of seconds or a date. */
export function retryAfterSeconds({ headers }: AppAnswer): number | undefined {
  const value = headers["retry-after"] ?? "";
  const seconds = Math.ceil(/^\d+(\.\d+)?$/.test(value) ? Number(value) : (Date.parse(value) - Date.now()) / 1000);
  return Number.isFinite(seconds) ? Math.max(0, seconds) : undefined;
}
