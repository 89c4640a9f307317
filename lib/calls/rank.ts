export type Searchable = { readonly name: string; readonly title: string; readonly description: string };

/** Words, with a plural's ending dropped so that "issues" finds "issue". */
function wordsOf(text: string): string[] {
  const words =
    text
      .normalize("NFKC")
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? [];
  return words.map((word) =>
    word.length > 3 ? word.replace(/(?<=[^aeiou])(ies|y)$|(?<=ss|x|ch|sh)es$|(?<!s)s$/, "") : word,
  );
}

function scoreOf({ name, title, description }: Searchable, wanted: readonly string[]): number {
  const own = wordsOf(name.slice(name.indexOf(".") + 1));
  const places: [words: string[], weight: number][] = [
    [own, 32],
    [wordsOf(title), 8],
    [wordsOf(name), 4],
    [wordsOf(description), 2],
  ];
  const best = (term: string): number =>
    Math.max(
      ...places.map(([words, weight]) => {
        if (words.includes(term)) return weight;
        return words.some((word) => word.startsWith(term) || (term.length > 3 && word.includes(term))) ? weight / 2 : 0;
      }),
    );
  const isExact = own.join(" ") === wanted.join(" ");
  return wanted.reduce((sum, term) => sum + best(term), isExact ? 32 : 0);
}

const MOST_TERMS = 20;

/** The entries that match a search, best first: by name, then title, then description. Ties keep their order. */
export function rank<Entry extends Searchable>(entries: readonly Entry[], search: string): Entry[] {
  if (search.trim() === "") return [...entries];
  const wanted = wordsOf(search).slice(0, MOST_TERMS);
  return entries
    .map((entry) => ({ entry, score: scoreOf(entry, wanted) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ entry }) => entry);
}
