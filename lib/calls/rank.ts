import type { Resource } from "@/lib/contract/catalog";

/** A Resource under the name by which it is shown: `<binding>.<key>`, or `<app>.<key>`. */
export type Searchable = { readonly name: string; readonly resource: Resource };

/** Words, with a plural's ending dropped so that "issues" finds "issue". */
function wordsOf(text: string): string[] {
  const words =
    text
      .normalize("NFKC")
      .replace(/(?<=\p{Ll})(?=\p{Lu})/gu, " ")
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? [];
  return words.map((word) =>
    word.length > 3 ? word.replace(/(?<=[^aeiou])(ies|y)$|(?<=ss|x|ch|sh)es$|(?<!s)s$/, "") : word,
  );
}

/** Within a word, a few Latin letters mean nothing. Some other scripts put no spaces between words. */
function isFoundWithin(word: string, term: string): boolean {
  return term.length > 3 || /\P{ASCII}/u.test(term) ? word.includes(term) : word.startsWith(term);
}

function scoreOf({ name, resource }: Searchable, wanted: readonly string[]): number {
  const { key, title, description, actions } = resource;
  const own = wordsOf(key);
  const places: [words: string[], weight: number][] = [
    [own, 32],
    [wordsOf(title), 8],
    [wordsOf(name), 4],
    [wordsOf(description), 2],
    [wordsOf([...actions.values()].map((action) => `${action.key} ${action.description}`).join(" ")), 0.5],
  ];
  const best = (term: string): number =>
    Math.max(
      ...places.map(([words, weight]) => {
        if (words.includes(term)) return weight;
        return words.some((word) => isFoundWithin(word, term)) ? weight / 2 : 0;
      }),
    );
  const isExact = own.join(" ") === wanted.join(" ");
  return wanted.reduce((sum, term) => sum + best(term), isExact ? 32 : 0);
}

const MOST_TERMS = 20;

/** The entries that match a search, best first: by name, then title, description and actions. Ties keep their order. */
export function rank<Entry extends Searchable>(entries: readonly Entry[], search: string): Entry[] {
  if (search.trim() === "") return [...entries];
  const wanted = wordsOf(search).slice(0, MOST_TERMS);
  return entries
    .map((entry) => ({ entry, score: scoreOf(entry, wanted) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ entry }) => entry);
}
