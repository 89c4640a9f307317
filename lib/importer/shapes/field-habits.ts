import type { DeclaredField } from "@/lib/contract/schema/contract";
import { snake } from "@/lib/importer/words";
import type { Shape } from "./shape";

// How an App treats the fields that it is sent, as far as a document's names, types and descriptions show it.

/** Keys for a field, and the words in which the report gives them. */
export type Habit = [keys: DeclaredField, guess: string];

const CLEARS =
  /\b(empty string|blank)\b[^.]*\b(clear|remove|unset|delete)|\b(clear|remove|unset|delete)\b[^.]*(\bempty string|`""`)/i;
const ABSENT =
  /\b(omitted|absent|not (present|returned|included)) (if|when) (it is )?(not set|unset|empty|null)|\bonly (present|returned|included) (if|when) (it is )?set\b/i;
const MERGES =
  /\bmerged\b|\b(not (included|listed|given|specified)|omitted|left out)\b[^.]*\b(unchanged|untouched|kept|preserved)/i;
const APPENDS = /\bappend|\badd(s|ed)?\b[^.]*\b(note|comment|history|journal)/i;
const RENDERED = /^(.+)_(?:html|text|rendered|plain|formatted|excerpt)$|^(?:html|rendered|formatted|fancy)_(.+)$/;

const isNumber = ({ type }: Shape): boolean => type === "integer" || type === "number";

function comparison(name: string, written: Shape, held: Shape): Habit | null {
  const formats = [written, held].map((shape) => String(shape.get("format")));
  const areMixed = isNumber(written) ? held.type === "string" : written.type === "string" && isNumber(held);
  if (areMixed || (held.type === "string" && formats.some((format) => /^(decimal|money|currency)$/.test(format))))
    return [{ compare: "number" }, "is compared as a number, however it is spelled"];
  if (formats.includes("date") && formats.includes("date-time")) return [{ compare: "date" }, "is compared as a date"];
  const isColor = held.type === "string" && /(^|_)colou?r$/.test(snake(name)) && written.choices.length === 0;
  return isColor ? [{ compare: "color" }, "is compared as a colour, with or without its #"] : null;
}

/** A record that is written as `{type, id}` is read back with its name and more. */
function reference(written: Shape, held: Shape): Habit | null {
  const [sent, kept] = [written, held].map((shape) => (shape.type === "array" ? shape.items : shape).properties);
  const keys = [...(sent?.keys() ?? [])].filter((key) => kept?.has(key));
  const isReference = keys.includes("id") && keys.every((key) => key === "id" || key === "type");
  return isReference && keys.length < (kept?.size ?? 0)
    ? [{ read_keys: keys }, `is compared by its ${keys.join(" and ")}`]
    : null;
}

/** Whether a record can hold a value here that a write would refuse: another choice, or a member of another type. */
export function mayRefuseHeld(written: Shape, held: Shape, depth = 0): boolean {
  const { choices, properties } = written;
  if (choices.length > 0 && held.choices.some((choice) => !choices.includes(choice))) return true;
  const isFlag = ({ type }: Shape): boolean => type === "boolean";
  if (written.type !== "unknown" && held.type !== "unknown" && isFlag(written) !== isFlag(held)) return true;
  return depth < 2 && [...properties].some(([name, member]) => mayRefuseHeld(member, held.at(name), depth + 1));
}

/** `held` is the field as a record has it, if one does. */
export function habitsOf(name: string, written: Shape, held: Shape | null): Habit[] {
  const said = `${written.description} ${held?.description ?? ""}`;
  if (!held) {
    const appends = written.type === "string" && (/^(notes?|comment)$/.test(snake(name)) || APPENDS.test(said));
    return appends
      ? [[{ type: "string", appends: true }, "is taken to be added to the record, and to overwrite nothing"]]
      : [];
  }
  const key = written.items.find("id", "key", "name");
  const habits: (Habit | null)[] = [
    comparison(name, written, held),
    reference(written, held),
    written.type === "string" && CLEARS.test(said) ? [{ clear_with: "" }, 'is cleared by sending ""'] : null,
    ABSENT.test(said) ? [{ absent_when_unset: true }, "is taken to have no value where a record lacks it"] : null,
    key && MERGES.test(said) && !/\bnot (be )?merged/i.test(said)
      ? [{ merge_by: key }, `is taken to be merged by "${key}"`]
      : null,
  ];
  return habits.filter((habit) => habit !== null);
}

/** The writable fields with which the App is likely to change a field that cannot be written. */
export function leadersOf(name: string, written: Shape): string[] {
  const word = snake(name);
  const [, before, after] = RENDERED.exec(word) ?? [];
  const event = /^(.+)_(at|on|by|date)$/.exec(word)?.[1];
  const leads = ([other, shape]: [string, Shape]): boolean => {
    const stem = snake(other).replace(/^is_|_id$/, "");
    if (stem === (before ?? after)) return true;
    if (/^(slug|full_name|display_name)$/.test(word)) return /^(name|title|(first|last)_?name)$/.test(stem);
    if (event === undefined || event === "created") return false;
    const isEnding = /^(closed|resolved|completed)$/.test(event) && /^(state|status)$/.test(stem);
    return (
      isEnding ||
      (stem === event && shape.type === "boolean") ||
      shape.choices.some((each) => snake(String(each)) === event)
    );
  };
  return [...written.properties].filter(leads).map(([other]) => other);
}
