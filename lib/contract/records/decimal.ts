import { textOf } from "@/lib/contract/values";
import type { Json } from "@/lib/platform/json";

/** `units` × 10^-`scale`, so that 0.1 and 0.2 add up to 0.3. */
export type Decimal = { readonly units: bigint; readonly scale: number };

export const ZERO: Decimal = { units: 0n, scale: 0 };

const NUMBER = /^([+-]?)(?=\.?\d)(\d{0,400})(?:\.(\d{0,400}))?(?:e([+-]?\d{1,3}))?$/i;

/** A number, or a text that spells one, as Apps give money. Null for anything else. */
export function decimalOf(value: Json): Decimal | null {
  const found = NUMBER.exec(textOf(value)?.trim() ?? "");
  if (!found) return null;
  const [, sign, whole, fraction = "", exponent = "0"] = found;
  const scale = fraction.length - Number(exponent);
  return {
    units: BigInt(`${sign}${whole}${fraction}`) * 10n ** BigInt(Math.max(0, -scale)),
    scale: Math.max(0, scale),
  };
}

export function add(a: Decimal, b: Decimal): Decimal {
  const scale = Math.max(a.scale, b.scale);
  return { units: a.units * 10n ** BigInt(scale - a.scale) + b.units * 10n ** BigInt(scale - b.scale), scale };
}

function spell({ units, scale }: Decimal): string {
  const digits = (units < 0n ? -units : units).toString().padStart(scale + 1, "0");
  const point = digits.length - scale;
  const fraction = digits.slice(point).replace(/0+$/, "");
  return `${units < 0n ? "-" : ""}${digits.slice(0, point)}${fraction && `.${fraction}`}`;
}

/** A JSON number where that is exact, and otherwise the digits as a string. */
export function decimalToJson(decimal: Decimal): number | string {
  const text = spell(decimal);
  const number = Number(text);
  const back = Math.abs(number) <= Number.MAX_SAFE_INTEGER ? decimalOf(number) : null;
  return back && spell(back) === text ? number : text;
}
