import { type Document, isMap, isPair, isScalar, isSeq, type Node, type Pair, visit } from "yaml";

/** A fault of the text, at its offset. */
export type Slip = { offset: number; message: string };

export const DROPPED_TAG = 'YAML takes a word that starts with "!" for a tag, and drops it. Quote the whole value.';

const NUMBER_KEYS = /^(minimum|maximum|exclusiveM(in|ax)imum|multipleOf)$|_(ms|seconds?)$/;
const VALUE_KEYS = /^(enum|const|default|examples?)$/;

/** By its key, or by the `type` beside it. Anywhere else, 1.10 may as well be a version. */
function isNumberMeant(ancestors: readonly (Document | Node | Pair)[]): boolean {
  const [pair, map] = ancestors.filter((each) => !isSeq(each)).reverse();
  if (!isPair(pair) || !isMap(map)) return false;
  const key = String(pair.key);
  return NUMBER_KEYS.test(key) || (VALUE_KEYS.test(key) && /\b(number|integer)\b/.test(String(map.get("type"))));
}

/** A key is always text, so 0010 stays 0010. */
export function keepKeysAsTyped(document: Document): void {
  visit(document, {
    Pair(_, { key }) {
      if (isScalar(key) && ["number", "bigint"].includes(typeof key.value)) key.value = key.source;
    },
  });
}

/** The values that the parser changes without a warning. */
export function misreadValues(document: Document): Slip[] {
  const slips: Slip[] = [];
  visit(document, {
    Scalar(_, { value, source, tag, range }, ancestors) {
      const offset = range?.[0] ?? 0;
      if (tag === "!") slips.push({ offset, message: DROPPED_TAG });
      const isRespelled = ["number", "bigint"].includes(typeof value) && String(value) !== source;
      if (!isRespelled || tag || isNumberMeant(ancestors)) return;
      const asNumber = Number.isFinite(Number(value)) ? `, or ${value} for the number` : "";
      slips.push({ offset, message: `YAML reads ${source} as ${value}. Write "${source}" for the text${asNumber}.` });
    },
  });
  return slips;
}
