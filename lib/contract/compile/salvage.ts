import { type Contract, contractSchema } from "@/lib/contract/schema/contract";
import { segmentsOf } from "@/lib/contract/values";
import { pointer } from "@/lib/platform/errors";
import { isObject, type Json, own } from "@/lib/platform/json";

/** What is left of a faulty document once the parts of the wrong shape are cut out. */
export interface Salvage {
  readonly contract: Contract;
  /** Where values were cut out, other than those under unknown keys. */
  readonly lost: readonly string[];
  /** Turns a JSON Pointer into `contract` into one into the document, whose lists may be longer. */
  locate(path: string): string;
}

const MOST_ROUNDS = 8;

function memberOf(value: Json | undefined, key: string): Json | undefined {
  return Array.isArray(value) ? value[Number(key)] : isObject(value) ? own(value, key) : undefined;
}

/** Lets the later checks run on the sound parts of a document, so that one run lists the faults of every kind. */
export function salvage(document: Json): Salvage | null {
  if (!isObject(document)) return null;
  const cut = new Set<string>();
  const lost: string[] = [];

  const copy = (value: Json, path: string): Json => {
    if (typeof value !== "object" || value === null) return value;
    const kept = Object.entries(value)
      .filter(([key]) => !cut.has(path + pointer(key)))
      .map(([key, member]): [string, Json] => [key, copy(member, path + pointer(key))]);
    return Array.isArray(value) ? kept.map(([, item]) => item) : Object.fromEntries(kept);
  };
  /** With `existing`, it stops at the last value that is there: the holder of a key that is missing. */
  const locate = (segments: readonly PropertyKey[], existing: boolean): string => {
    let [value, path]: [Json | undefined, string] = [document, ""];
    for (const segment of segments) {
      const indexes: number[] = Array.isArray(value) ? [...value.keys()].filter((at) => !cut.has(`${path}/${at}`)) : [];
      const key = String(indexes[Number(segment)] ?? segment);
      value = memberOf(value, key);
      if (existing && (value === undefined || cut.has(path + pointer(key)))) break;
      path += pointer(key);
    }
    return path;
  };

  for (let round = 0; round < MOST_ROUNDS; round++) {
    const parsed = contractSchema.safeParse({ ...(copy(document, "") as object), contract: 1, name: "App" });
    if (parsed.success) return { contract: parsed.data, lost, locate: (path) => locate(segmentsOf(path), false) };
    const unknownKeys: string[] = [];
    const faulty: string[] = [];
    for (const issue of parsed.error.issues) {
      if (issue.code !== "unrecognized_keys") faulty.push(locate(issue.path, true));
      else for (const key of issue.keys) unknownKeys.push(locate([...issue.path, key], false));
    }
    if (faulty.includes("")) return null;
    lost.push(...faulty);
    for (const path of [...unknownKeys, ...faulty]) cut.add(path);
  }
  return null;
}
