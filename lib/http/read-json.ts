import { Problem } from "@/lib/platform/errors";
import { type Json, parseJson } from "@/lib/platform/json";
import { excessOf, type JsonLimits } from "@/lib/platform/json-text";

const utf8 = new TextDecoder("utf-8", { fatal: true });

export function parseWithin(text: string, nesting: number, values: number = Number.POSITIVE_INFINITY): Json {
  switch (excessOf(text, { nesting, values })) {
    case "nesting":
      throw new Problem("too_large", `The JSON nests deeper than the limit of ${nesting} levels. Flatten it.`);
    case "values":
      throw new Problem("too_large", `The JSON holds more than the limit of ${values} values. Send less at a time.`);
    case null:
      return parseJson(text);
  }
}

/** An empty body counts as `{}`. */
export function readJson(bytes: Buffer, { nesting, values }: JsonLimits): Json {
  try {
    return bytes.length === 0 ? {} : parseWithin(utf8.decode(bytes), nesting, values);
  } catch (error) {
    if (error instanceof Problem) throw error;
    // Only the position is passed on: the parser's own message may quote a secret.
    const position = / at position \d+$/.exec((error as Error).message)?.[0] ?? "";
    throw new Problem(
      "malformed_request",
      `The body is not valid JSON in UTF-8${position}. Correct it and send it again.`,
    );
  }
}
