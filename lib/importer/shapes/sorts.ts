import type { DeclaredQuery } from "@/lib/contract/schema/contract";
import { unique } from "@/lib/contract/values";
import type { Guess } from "@/lib/importer/report";
import type { Parameter } from "./parameter";

type Sorts = Record<string, { asc?: DeclaredQuery; desc?: DeclaredQuery }>;

const SORT = /^(sort(_?by|_field|_key|_column|ing)?|order_?by|ordering|order)$/;
const DIRECTION = /^(sort_|order_)?(order|direction|dir|sort|type)$/;

const choicesOf = ({ shape }: Parameter): string[] =>
  (shape.type === "array" ? shape.items : shape).choices.map(String);

/** Whatever its name, a parameter that offers both `name` and `-name` for each field is a sort. */
function hasSignedChoices(parameter: Parameter): boolean {
  const choices = choicesOf(parameter);
  const reversed = (choice: string): string => (choice.startsWith("-") ? choice.slice(1) : `-${choice}`);
  return choices.length > 0 && choices.every((each) => /^-?[a-z]/i.test(each) && choices.includes(reversed(each)));
}

/** The values that a description lists in quotes, where there is no `enum`. */
function listedIn(description: string): string[] {
  const quoted = [...description.slice(0, 2000).matchAll(/["`']([\w.,\s-]{1,500})["`']/g)];
  return unique(quoted.flatMap(([, text = ""]) => text.split(/,\s*/))).filter((each) => /^-?[a-z][\w.]*$/i.test(each));
}

function directionsOf(parameter: Parameter): [asc: string, desc: string] | null {
  const stated = choicesOf(parameter);
  const words = stated.length > 0 ? stated : (parameter.description.match(/\b(asc|desc)\b/gi) ?? []);
  const [asc, desc] = [/^asc(ending)?$/i, /^desc(ending)?$/i].map((pattern) =>
    words.find((word) => pattern.test(word)),
  );
  return asc && desc ? [asc, desc] : null;
}

export interface SortClues {
  /** The fields to offer where the document names none. */
  readonly likelySorts: readonly string[];
  readonly isJsonApi: boolean;
  /** Pages go by `page` from 0 and `size`, beside which a repeated `sort` is written `name,desc`. */
  readonly isPageable: boolean;
}

export function findSorts(
  query: readonly Parameter[],
  { likelySorts, isJsonApi, isPageable }: SortClues,
  guess: Guess,
) {
  const candidates = query.filter((each) => SORT.test(each.word) || hasSignedChoices(each));
  const direction = query.find(
    (each) =>
      DIRECTION.test(each.word) &&
      directionsOf(each) &&
      (choicesOf(each).length === 2 || candidates.some((other) => other !== each && !directionsOf(other))),
  );
  const sort = candidates.find((each) => each !== direction);
  const sorts: Sorts = Object.create(null);
  if (!sort) return { sorts, used: [] };

  const stated = choicesOf(sort);
  const listed = stated.length > 0 ? stated : listedIn(sort.description).filter((each) => !/^(asc|desc)$/i.test(each));
  const values = stated.length > 0 || listed.length > 1 ? listed : likelySorts;
  const hasMinus =
    stated.length === 0 &&
    (sort.word === "ordering" || isJsonApi || /minus|hyphen|dash|["`'(]-/i.test(sort.description));
  const usual = isPageable && sort.name === "sort" && sort.shape.type === "array" ? "," : undefined;
  const described = /\w([,: ])\(?(asc|desc)\b/i.exec(sort.description)?.[1];
  const separator = stated.length === 0 ? (described ?? usual) : undefined;
  const add = (written: string, way: "asc" | "desc", value: string, more: DeclaredQuery = {}): void => {
    const name = sort.in === "body" && written === written.toUpperCase() ? written.toLowerCase() : written;
    if (name !== "") sorts[name] = { ...sorts[name], [way]: { [sort.name]: value, ...more } };
  };
  for (const value of values) {
    const [, sign, name = value, suffix] = /^([+-]*)(.*?)(?:[_:., -](asc|desc))?$/i.exec(value) ?? [];
    const [asc, desc] = (direction && directionsOf(direction)) ?? [];
    if (sign || suffix) add(name, sign === "-" || suffix?.toLowerCase() === "desc" ? "desc" : "asc", value);
    else if (direction && asc && desc) {
      add(name, "asc", value, { [direction.name]: asc });
      add(name, "desc", value, { [direction.name]: desc });
    } else if (separator && !hasMinus) {
      add(name, "asc", `${value}${separator}asc`);
      add(name, "desc", `${value}${separator}desc`);
    } else {
      add(name, "asc", value);
      if (hasMinus) add(name, "desc", `-${value}`);
    }
  }
  if (stated.length === 0 && values.length > 0) {
    guess(`"${sort.name}" has no enum, so it is taken to sort by ${Object.keys(sorts).join(", ")}.`);
  }
  return { sorts: { ...sorts }, used: direction ? [sort, direction] : [sort] };
}
