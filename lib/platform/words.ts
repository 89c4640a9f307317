// How numbers, keys and outside text read, in the console and in Slack alike.

export function formatNumber(value: number): string {
  return value.toLocaleString("en");
}

/** "1 Step", "1,000 Steps". */
export function plural(count: number, one: string, many: string = `${one}s`): string {
  return `${formatNumber(count)} ${count === 1 ? one : many}`;
}

/** A key as words: "due_date" and "dueDate" give "Due date". */
export function humanize(key: string): string {
  const words = key.replace(/([a-z\d])([A-Z])/g, "$1 $2").replace(/[_-]+/g, " ");
  return words.charAt(0).toUpperCase() + words.slice(1).toLowerCase();
}

/** Controls, format characters such as direction overrides, fillers, and spaces that pass for the ordinary one. */
export const UNSEEN = /((?![\t\n ]|\r\n)[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{Default_Ignorable_Code_Point}\u2800])/u;

export function codePoint(character: string): string {
  return `U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0")}`;
}

/** Text in which each character that would hide or reorder text is replaced by its code point. */
export function visible(text: string): string {
  return text
    .split(UNSEEN)
    .map((part, at) => (at % 2 === 0 ? part : `[${codePoint(part)}]`))
    .join("");
}
