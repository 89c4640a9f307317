import { canonicalText } from "@/lib/contract/values";
import { dateOf, numberOf, tidy } from "@/lib/plans/batch/quantities";
import { type Json, stringifyJson } from "@/lib/platform/json";

const MOST_CHOICES = 20;
const LONGEST_CHOICE = 100;
const KEYWORDS =
  /^(in|as|if|for|let|var|null|true|false|else|loop|void|break|const|while|import|return|package|continue|function|namespace)$/;

type Range = { least: number; most: number };

const widen = (range: Range | null, value: number): Range => ({
  least: Math.min(range?.least ?? value, value),
  most: Math.max(range?.most ?? value, value),
});
const literal = (value: number): string => (/[.e]/.test(String(value)) ? String(value) : `${value}.0`);
const within = (subject: string, { least, most }: Range, spell: (value: number) => string = literal): string =>
  `${subject} >= ${spell(least)} && ${subject} <= ${spell(most)}`;

export function memberOf(variable: string, field: string): string {
  return /^[A-Za-z_]\w*$/.test(field) && !KEYWORDS.test(field)
    ? `${variable}.${field}`
    : `${variable}[${JSON.stringify(field)}]`;
}

/** The values that one field of an input has had, as far as a condition needs them. */
export class Bounds {
  #count = 0;
  /** Null once there are too many, or too long, to list. */
  #choices: Map<string, Json> | null = new Map();
  readonly #seen = { numbers: 0, ratios: 0, texts: 0 };
  #numbers: Range | null = null;
  #ratios: Range | null = null;
  #lengths: Range | null = null;

  add(value: Json, before: Json | undefined): void {
    this.#count++;
    const key = canonicalText(value);
    this.#choices?.set(key, value);
    if (key.length > LONGEST_CHOICE || (this.#choices?.size ?? 0) > MOST_CHOICES) this.#choices = null;
    const [number, old] = [numberOf(value), numberOf(before)];
    if (number !== null) {
      this.#seen.numbers++;
      this.#numbers = widen(this.#numbers, number);
      if (old === null || old <= 0) return;
      this.#seen.ratios++;
      this.#ratios = widen(this.#ratios, number / old);
    } else if (typeof value === "string" && dateOf(value) === null) {
      this.#seen.texts++;
      this.#lengths = widen(this.#lengths, [...value].length);
    }
  }

  /** Null where the values seen give no bound, as for dates that move on with the calendar. */
  conditionOn(field: string, holdsIds: boolean): string | null {
    const [input, record] = [memberOf("input", field), memberOf("record", field)];
    const choices = [...(this.#choices?.values() ?? [])];
    if (choices.length > 0 && (holdsIds || choices.length * 3 <= this.#count))
      return choices.length === 1
        ? `${input} == ${stringifyJson(choices[0] ?? null)}`
        : `${input} in ${stringifyJson(choices)}`;
    if (holdsIds) return null;
    if (this.#lengths && this.#seen.texts === this.#count)
      return `type(${input}) == string && ${within(`size(${input})`, this.#lengths, String)}`;
    if (!this.#numbers || this.#seen.numbers < this.#count) return null;
    const range = within(`double(${input})`, this.#numbers);
    if (!this.#ratios || this.#seen.ratios < this.#count) return range;
    // Rounded outwards, past the error of binary fractions.
    const least = tidy(Math.floor(this.#ratios.least * 1000 - 1e-6) / 1000);
    const most = tidy(Math.ceil(this.#ratios.most * 1000 + 1e-6) / 1000);
    return `${range} && ${within(`double(${input}) / double(${record})`, { least, most })}`;
  }
}
