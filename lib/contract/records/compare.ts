import type { DeclaredField } from "@/lib/contract/schema/contract";
import { COMPARISONS, type Comparison } from "@/lib/contract/schema/field";
import { canonicalText, unique } from "@/lib/contract/values";
import { isObject, type Json, own } from "@/lib/platform/json";

const INSTANT = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,3}(\d{0,9}))?)?(?:Z|[+-]\d\d:?\d\d)$/i;
const MIDNIGHT = /^(\d{4}-\d\d-\d\d)(?:[T ]00:00(?::00(?:\.0+)?)?(?:Z|[+-]\d\d:?\d\d)?)?$/i;
// A leading zero is part of a code, such as a postcode, and so is no number.
const DECIMAL = /^(-?)(0|[1-9]\d*)(?:\.(\d+))?(?:e([+-]?\d{1,4}))?$/i;
// Without its #, the short form could be any word or number of three characters.
const COLOR = /^(?:#?([\da-f]{6})|#([\da-f]{3}))$/i;

type Scalar = string | number | bigint | boolean;

/** How one field's values are compared. */
type Rules = { ways: readonly Comparison[]; isInstant: boolean; isUnordered: boolean };

export function comparisonsOf({ compare = [] }: DeclaredField): Comparison[] {
  return [compare].flat();
}

/** A time with a zone as one text for each instant. It keeps the digits below a millisecond, which Date drops. */
function instantOf(text: string): string | null {
  const match = INSTANT.exec(text);
  const time = match ? Date.parse(text) : Number.NaN;
  return Number.isNaN(time) ? null : `@${time}.${(match?.[1] ?? "").padEnd(9, "0")}`;
}

/** A number as its significant digits and a power of ten, so that nothing is rounded. */
function decimalOf(text: string): string | null {
  const [, sign, whole, fraction = "", power = "0"] = DECIMAL.exec(text) ?? [];
  if (whole === undefined) return null;
  const digits = (whole + fraction).replace(/^0+/, "");
  let end = digits.length;
  while (digits[end - 1] === "0") end--;
  return end === 0 ? "=0" : `=${sign}${digits.slice(0, end)}e${Number(power) - fraction.length + digits.length - end}`;
}

function colorOf(text: string): string | null {
  const [, long, short] = COLOR.exec(text) ?? [];
  const digits = long ?? short?.replace(/./g, "$&$&");
  return digits === undefined ? null : `#${digits.toLowerCase()}`;
}

function tidy({ ways }: Rules, value: Scalar): Scalar {
  if (typeof value !== "string") return ways.includes("text") ? String(value) : value;
  const lines = ways.includes("line_ends") ? value.replace(/\r\n?/g, "\n") : value;
  const trimmed = ways.includes("trim") ? lines.trim() : lines;
  return ways.includes("ignore_case") ? trimmed.toLowerCase() : trimmed;
}

/** The spellings of a value, the loosest first. Two values are the same if they share one. */
function spellings(rules: Rules, value: Scalar): string[] {
  const { ways, isInstant } = rules;
  const tidied = tidy(rules, value);
  const text = String(tidied);
  return [
    ways.includes("number") && decimalOf(text),
    ways.includes("color") && typeof tidied === "string" && colorOf(text),
    ways.includes("date") && MIDNIGHT.exec(text)?.[1],
    isInstant && instantOf(text),
    canonicalText(tidied),
  ].filter((spelling) => typeof spelling === "string");
}

function isSameScalar(rules: Rules, a: Scalar, b: Scalar): boolean {
  // Midnight in two zones is one date, but two instants.
  const [first, second] = rules.ways.includes("date") ? [a, b].map((each) => instantOf(String(each).trim())) : [];
  if (first && second && first !== second) return false;
  const known = spellings(rules, a);
  return spellings(rules, b).some((spelling) => known.includes(spelling));
}

function isEmpty(rules: Rules, value: Json | undefined): boolean {
  if (value === undefined || value === null) return true;
  return Array.isArray(value) ? value.length === 0 : typeof value === "string" && tidy(rules, value) === "";
}

function sortKey(rules: Rules, value: Json): string {
  if (isEmpty(rules, value) || value === null) return "";
  if (Array.isArray(value)) return `[${value.map((item) => sortKey(rules, item)).sort()}]`;
  if (!isObject(value)) return spellings(rules, value)[0] ?? "";
  const members = Object.entries(value).filter(([, member]) => !isEmpty(rules, member));
  return `{${members.map(([key, member]) => `${key}:${sortKey(rules, member)}`).sort()}}`;
}

function inOrder(rules: Rules, items: Json[]): Json[] {
  if (!rules.isUnordered) return items;
  const keyed = items.map((item) => ({ item, key: `${sortKey(rules, item)}\0${canonicalText(item)}` }));
  return keyed.sort((a, b) => Number(a.key > b.key) - Number(a.key < b.key)).map(({ item }) => item);
}

/** The field's format and order say nothing of an object's members. */
function forMembers(rules: Rules): Rules {
  return { ...rules, isInstant: false, isUnordered: false };
}

function isSameBy(rules: Rules, a: Json | undefined, b: Json | undefined): boolean {
  if (rules.ways.includes("empty") && isEmpty(rules, a) && isEmpty(rules, b)) return true;
  if (Array.isArray(a) && Array.isArray(b)) {
    const others = inOrder(rules, b);
    return a.length === b.length && inOrder(rules, a).every((item, at) => isSameBy(rules, item, others[at]));
  }
  if (isObject(a) && isObject(b)) {
    const inner = forMembers(rules);
    return unique([...Object.keys(a), ...Object.keys(b)]).every((key) => isSameBy(inner, own(a, key), own(b, key)));
  }
  if (a === undefined || b === undefined || typeof a === "object" || typeof b === "object") return a === b;
  return isSameScalar(rules, a, b);
}

/** The value by which a field is cleared stands for null. */
export function nullIfCleared({ clear_with }: DeclaredField, value: Json): Json {
  return clear_with !== undefined && canonicalText(value) === canonicalText(clear_with) ? null : value;
}

function rulesOf(declared: DeclaredField): Rules {
  return {
    // JSON:API spells every id as a string, whatever was written.
    ways: declared.relationship ? [...comparisonsOf(declared), "text"] : comparisonsOf(declared),
    isInstant: declared.format === "date-time" || declared.type === "date-time",
    isUnordered: declared.unordered ?? false,
  };
}

/** Whether a field that is declared so holds the same value in both. A list without items is the same as null. */
export function isSame(declared: DeclaredField, a: Json, b: Json): boolean {
  return isSameBy(rulesOf(declared), nullIfCleared(declared, a) ?? [], nullIfCleared(declared, b) ?? []);
}

function normalFormBy(rules: Rules, value: Json): string {
  if (rules.ways.includes("empty") && isEmpty(rules, value)) return "";
  if (value === null) return "null";
  if (Array.isArray(value)) return `[${inOrder(rules, value).map((item) => normalFormBy(rules, item))}]`;
  if (!isObject(value)) return spellings(rules, value)[0] ?? "";
  const members = Object.entries(value).flatMap(([key, member]) => {
    const form = normalFormBy(forMembers(rules), member);
    return form === "" ? [] : `${JSON.stringify(key)}:${form}`;
  });
  return `{${members.sort()}}`;
}

/** One text for the values that `isSame` does not tell apart. */
export function normalForm(declared: DeclaredField, value: Json): string {
  return normalFormBy(rulesOf(declared), nullIfCleared(declared, value) ?? []);
}

/** Every set of comparisons, the smallest first. */
const COMBINATIONS = Array.from({ length: 2 ** COMPARISONS.length }, (_, bits) =>
  COMPARISONS.filter((_way, at) => (bits >> at) & 1),
).sort((a, b) => a.length - b.length);

/** The shortest `compare` under which two values are the same: empty if they already are, and null if none would do. */
export function comparisonFor(a: Json | undefined, b: Json | undefined): Comparison[] | null {
  if ((a === undefined) !== (b === undefined)) {
    const rest = comparisonFor(a ?? null, b ?? null);
    return rest && unique<Comparison>([...rest, "empty"]);
  }
  return COMBINATIONS.find((compare) => isSame({ compare }, a ?? null, b ?? null))?.slice() ?? null;
}
