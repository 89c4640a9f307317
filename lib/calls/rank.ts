import type { Operation, Resource } from "@/lib/contract/catalog";
import type { NotOffered } from "@/lib/contract/schema/contract";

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

/** A text as its words, and what a match in it is worth. */
type Place = readonly [words: readonly string[], weight: number];

function weightOf(term: string, places: readonly Place[]): number {
  return Math.max(
    ...places.map(([words, weight]) => {
      if (words.includes(term)) return weight;
      return words.some((word) => isFoundWithin(word, term)) ? weight / 2 : 0;
    }),
  );
}

const sum = (numbers: readonly number[]): number => numbers.reduce((total, each) => total + each, 0);

type ActionMatch = { action: Operation; weights: number[]; score: number };

/** Best first. A word that most of the actions share, such as "get" or the App's name, tells little about any. */
function matchActions(actions: readonly Operation[], terms: readonly string[]): ActionMatch[] {
  const matches = actions.map((action) => {
    const places: Place[] = [
      [wordsOf(action.key), 0.75],
      [wordsOf(action.description), 0.5],
    ];
    return { action, weights: terms.map((term) => weightOf(term, places)) };
  });
  const rarities = terms.map((_, at) =>
    Math.log(1 + actions.length / (matches.filter(({ weights }) => weights[at]).length || 1)),
  );
  return matches
    .map((match) => ({ ...match, score: sum(match.weights.map((weight, at) => weight * (rarities[at] ?? 0))) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score);
}

/**
 * What a search found in one entry. `isNamed` says that the Resource itself matches, and not only its actions. `lacks`
 * are the words of the search that it does not have.
 */
export type Found<Entry> = { entry: Entry; actions: Operation[]; isNamed: boolean; lacks: string[] };

function match<Entry extends Searchable>(
  entry: Entry,
  actions: readonly Operation[],
  terms: readonly string[],
): Found<Entry> & { covered: number; score: number } {
  const { key, title, description } = entry.resource;
  const places: Place[] = [
    [wordsOf(key), 32],
    [wordsOf(title), 8],
    [wordsOf(entry.name), 4],
    [wordsOf(description), 2],
  ];
  const own = terms.map((term) => weightOf(term, places));
  const matches = matchActions(actions, terms);
  const weights = own.map((weight, at) => weight || (matches[0]?.weights[at] ?? 0));
  return {
    entry,
    actions: matches.map(({ action }) => action),
    isNamed: own.every(Boolean),
    lacks: terms.filter((_, at) => !weights[at]),
    covered: weights.filter(Boolean).length,
    score: sum(weights) + (termsOf(key).join(" ") === terms.join(" ") ? 32 : 0),
  };
}

const MOST_TERMS = 20;
const FILLERS = new Set(wordsOf("a an and by for from in into is it its of on or s that the to with"));

function termsOf(search: string): string[] {
  const words = [...new Set(wordsOf(search))];
  const telling = words.filter((word) => !FILLERS.has(word));
  return (telling.length > 0 ? telling : words).slice(0, MOST_TERMS);
}

/**
 * The entries that match a search, best first: by how many of its words they have, and then by where, which is in the
 * name, the title, the description or one action. Ties keep their order. Only actions that are `isOpen` are searched.
 */
export function rank<Entry extends Searchable>(
  entries: readonly Entry[],
  search: string,
  isOpen: (entry: Entry, action: Operation) => boolean = () => true,
): Found<Entry>[] {
  if (search.trim() === "") return entries.map((entry) => ({ entry, actions: [], isNamed: true, lacks: [] }));
  const terms = termsOf(search);
  return entries
    .map((entry) => {
      const actions = [...entry.resource.actions.values()].filter((action) => isOpen(entry, action));
      return match(entry, actions, terms);
    })
    .filter(({ covered }) => covered > 0)
    .sort((a, b) => b.covered - a.covered || b.score - a.score);
}

/** Best first, those that have a word of the search which the `best` result lacks. */
export function rankNotOffered<Entry extends NotOffered>(
  entries: readonly Entry[],
  search: string,
  best: Found<unknown> | undefined,
): Entry[] {
  const terms = termsOf(search);
  return entries
    .map((entry) => {
      const words = wordsOf(`${entry.name} ${entry.description ?? ""} ${entry.reason}`);
      // "Attaching" should find "attach" too.
      const has = (term: string): boolean =>
        words.some((word) => isFoundWithin(word, term) || (word.length > 3 && term.startsWith(word)));
      return { entry, telling: (best?.lacks ?? terms).filter(has).length, covered: terms.filter(has).length };
    })
    .filter(({ telling }) => telling > 0)
    .sort((a, b) => b.covered - a.covered)
    .map(({ entry }) => entry);
}
