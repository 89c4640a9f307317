import { createHash } from "node:crypto";
import canonicalize from "canonicalize";
import { stringifyForClient } from "./json";

// The package is CommonJS with types that claim a default export.
const serialize = canonicalize as unknown as (value: unknown) => string;

export function sha256(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}

/** The stored form of a hash: `v1:` and the SHA-256 of RFC 8785 JSON, which holds large integers as strings. */
export function hashOf(value: unknown): string {
  return `v1:${sha256(serialize(JSON.parse(stringifyForClient(value))))}`;
}
