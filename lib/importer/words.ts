import pluralize from "pluralize";

const LONGEST_SUMMARY = 300;

/** One spelling for `FriendlyName`, `friendly-name` and `friendly[name]`. */
export function snake(text: string): string {
  return text
    .slice(0, 200)
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .replace(/([a-z\d])([A-Z])/g, "$1_$2")
    .replace(/([A-Z]{2})([A-Z][a-z]{2})/g, "$1_$2")
    .toLowerCase()
    .replace(/[^a-z\d]+/g, "_")
    .replace(/^_|_$/g, "");
}

export function singular(text: string): string {
  // The library would turn these into "metadatum", "medium" and "dn".
  return snake(text).replace(/[a-z]+$/, (word) =>
    /(data|media)$|^[^aeiouy]+$|^.{1,2}$/.test(word) ? word : pluralize.singular(word),
  );
}

export function humanize(name: string): string {
  const text = snake(name).replaceAll("_", " ");
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** A text as a Contract's key, which must start with a letter. */
export function asKey(text: string, fallback: string): string {
  const key = snake(text).slice(0, 60);
  return /^[a-z]/.test(key) ? key : snake(`${fallback}_${key}`);
}

/** The first of `wanted` that is free, else the last with a number. It is then taken. */
export function claim(taken: Set<string>, ...wanted: string[]): string {
  let name = wanted.find((each) => !taken.has(each));
  for (let count = 2; name === undefined || taken.has(name); count++) name = `${wanted.at(-1)}_${count}`;
  taken.add(name);
  return name;
}

/** The start of a description on one line, without HTML: agents pay for every word of it. */
export function summarize(text: unknown): string | undefined {
  if (typeof text !== "string") return undefined;
  const [paragraph = ""] = text
    .slice(0, 2000)
    .trim()
    .split(/\n\s*\n|<\/p>/);
  const line = paragraph
    .replace(/<\/?(p|a|b|i|em|br|code|strong)\b[^<>]*>/g, "")
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim();
  if (line.length <= LONGEST_SUMMARY) return line || undefined;
  const cut = line.slice(0, LONGEST_SUMMARY);
  const end = cut.lastIndexOf(". ");
  return end > 0 ? cut.slice(0, end + 1) : `${cut.replace(/\p{Surrogate}$/u, "")}…`;
}

/** An object without its keys that say nothing, so that the Contract stays short. */
export function compact<Value extends object>(object: Value): Value {
  const isEmpty = (value: unknown): boolean =>
    value === undefined || (typeof value === "object" && value !== null && Object.keys(value).length === 0);
  return Object.fromEntries(Object.entries(object).filter(([, value]) => !isEmpty(value))) as Value;
}
