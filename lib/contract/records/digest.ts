// A large value that nobody reviews is stored as its digest, which still tells whether it has changed.

import type { DeclaredField } from "@/lib/contract/schema/contract";
import { type Digest, isDigest } from "@/lib/contract/values";
import { sha256 } from "@/lib/platform/hash";
import { type Json, type JsonObject, stringifyForClient } from "@/lib/platform/json";
import { normalForm } from "./compare";

const DIGEST_BYTES = 100;
/** The digest of a smaller value would save next to nothing. */
const SMALLEST_DIGESTED = 256;

export function bytesOf(value: Json): number {
  return Buffer.byteLength(stringifyForClient(value));
}

/** Equal for values that a field which is declared so takes for the same. */
export function digestOf(declared: DeclaredField, value: Json): Digest {
  return isDigest(value) ? value : { $digest: sha256(normalForm(declared, value)), bytes: bytesOf(value) };
}

export function digestIfLarge(declared: DeclaredField, value: Json): Json {
  return bytesOf(value) < SMALLEST_DIGESTED ? value : digestOf(declared, value);
}

/**
 * Puts digests in place of the largest values, until the rest fit in `room` bytes. `declarationOf` gives null for a
 * value that must stay whole, which then takes none of the room. Values that fit are given back as the same object.
 */
export function withDigests(
  values: JsonObject,
  room: number,
  declarationOf: (name: string) => DeclaredField | null,
): JsonObject {
  const candidates = Object.entries(values).flatMap(([name, value]) => {
    const declared = declarationOf(name);
    return declared ? [{ name, value, declared, bytes: bytesOf(value) }] : [];
  });
  let total = candidates.reduce((sum, { bytes }) => sum + bytes, 0);
  const digests: [string, Digest][] = [];
  for (const { name, value, declared, bytes } of candidates.sort((a, b) => b.bytes - a.bytes)) {
    if (total <= room || bytes < SMALLEST_DIGESTED) break;
    digests.push([name, digestOf(declared, value)]);
    total -= bytes - DIGEST_BYTES;
  }
  return digests.length > 0 ? { ...values, ...Object.fromEntries(digests) } : values;
}
