import { filterKeys, segmentsOf } from "@/lib/contract/values";
import { invalidInput, pointer } from "@/lib/platform/errors";
import { isObject, type Json, type JsonObject, own } from "@/lib/platform/json";
import { byteSize } from "./page-size";

// Fits any JSON value into a number of bytes. Each part that is left out gives way to a note, which names it as a JSON
// Pointer. A last segment such as `40..` stands for the members, or the characters, from that one on.

type Member = { key: string; value: Json; bytes: number };

const SHORT_BYTES = 300;
const FROM = /\/(\d{1,9})\.\.$/;

function noteFor(part: string): JsonObject {
  return { folded: `Repeat this call with part ${part}` };
}

function member(key: string, value: Json): Member {
  return { key, value, bytes: byteSize(key) + byteSize(value) + 2 };
}

/** A folded object keeps what tells it from its neighbours, such as its name and type. */
function outline(value: Json, at: string): Json {
  if (!isObject(value)) return Array.isArray(value) ? [noteFor(`${at}/0..`)] : noteFor(at);
  const short = Object.keys(value).filter(
    (key) => typeof value[key] !== "object" && byteSize([key, value[key]]) < SHORT_BYTES,
  );
  return { ...filterKeys(value, (key) => short.slice(0, 6).includes(key)), ...noteFor(at) };
}

function foldText(text: string, at: string, bytes: number, from: number): Json {
  const piece = (end: number): Json => [text.slice(from, end), noteFor(`${at}/${end}..`)];
  let end = from + bytes;
  while (end > from + 1 && byteSize(piece(end)) > bytes) end = from + Math.floor((end - from) * 0.9);
  return piece(end);
}

/** `wholeBytes` is what a call of its own could hold. */
function foldMembers(value: Json[] | JsonObject, at: string, bytes: number, from: number, wholeBytes: number): Json {
  const whole = Object.entries(value)
    .slice(from)
    .filter(([, each]) => each !== undefined)
    .map(([key, each]) => member(key, each));
  const shown = [...whole];
  let left = bytes - byteSize(noteFor(`${at}/${from + whole.length}..`)) - 4;
  const room = left;
  for (const each of whole) left -= each.bytes;

  const largestFirst = [...whole.entries()].sort(([, a], [, b]) => b.bytes - a.bytes);
  const change = (index: number, { key }: Member, to: Json): void => {
    const changed = member(key, to);
    left += (shown[index]?.bytes ?? 0) - changed.bytes;
    shown[index] = changed;
  };
  for (const [index, each] of largestFirst) {
    if (left >= 0 || each.bytes < 4 * SHORT_BYTES) break;
    change(index, each, outline(each.value, at + pointer(each.key)));
  }
  // A member that no call could give whole is opened with the room that is left, which saves a call.
  for (const [index, each] of largestFirst) {
    if (each.bytes <= wholeBytes || left < 4 * SHORT_BYTES) break;
    change(index, each, fold(each.value, at + pointer(each.key), left, 0, wholeBytes));
  }

  let used = 0;
  const kept = shown.filter((each, index) => {
    used += each.bytes;
    return index === 0 || used <= room;
  });
  const rest = kept.length < shown.length ? noteFor(`${at}/${from + kept.length}..`) : null;
  if (Array.isArray(value)) return [...kept.map((each) => each.value), ...(rest ? [rest] : [])];
  return { ...Object.fromEntries(kept.map((each) => [each.key, each.value])), ...rest };
}

function fold(value: Json, at: string, bytes: number, from: number, wholeBytes = bytes): Json {
  if (typeof value === "string")
    return byteSize(value.slice(from)) <= bytes ? value.slice(from) : foldText(value, at, bytes, from);
  if (typeof value !== "object" || value === null || (from === 0 && byteSize(value) <= bytes)) return value;
  return foldMembers(value, at, bytes, from, wholeBytes);
}

export function foldToFit(value: JsonObject, bytes: number): Json {
  return fold(value, "", bytes, 0);
}

/** The part that a note names, folded in its turn. */
export function partOf(whole: JsonObject, part: string, bytes: number): Json {
  const at = part.replace(FROM, "");
  const found = segmentsOf(at).reduce<Json | undefined>(
    (holder, key) => (typeof holder === "object" && holder !== null ? own(holder as JsonObject, key) : undefined),
    part.startsWith("/") ? whole : undefined,
  );
  if (found !== undefined) return fold(found, at, bytes, Number(FROM.exec(part)?.[1] ?? 0));
  const message = 'There is no such part. Copy it from a note named "folded", and keep the other arguments.';
  throw invalidInput([{ path: "/part", message }]);
}
