import { Problem } from "@/lib/platform/errors";
import { type Json, nestsDeeperThan, parseJson } from "@/lib/platform/json";
import type { HttpRequest } from "./message";

const utf8 = new TextDecoder("utf-8", { fatal: true });

export function parseWithin(text: string, nesting: number): Json {
  if (nestsDeeperThan(text, nesting))
    throw new Problem("too_large", `The JSON nests deeper than the limit of ${nesting} levels. Flatten it.`);
  return parseJson(text);
}

/** An empty body counts as `{}`. */
export async function readJson(request: HttpRequest, limits: { bytes: number; nesting: number }): Promise<Json> {
  const bytes = await request.bytes(limits.bytes);
  try {
    return bytes.length === 0 ? {} : parseWithin(utf8.decode(bytes), limits.nesting);
  } catch (error) {
    if (error instanceof Problem) throw error;
    // Only the position is passed on: the parser's own message may quote a secret.
    const position = / at position \d+/.exec((error as Error).message)?.[0] ?? "";
    throw new Problem(
      "malformed_request",
      `The body is not valid JSON in UTF-8${position}. Correct it and send it again.`,
    );
  }
}
