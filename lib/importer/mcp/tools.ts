import type { Tool } from "@/lib/contract/schema/mcp";
import { listAt } from "@/lib/importer/shapes/loose-json";
import type { Parameter } from "@/lib/importer/shapes/parameter";
import { Shape } from "@/lib/importer/shapes/shape";
import { singular, snake } from "@/lib/importer/words";
import { pointer } from "@/lib/platform/errors";

export const inputOf = ({ input_schema }: Tool): Shape => Shape.of(input_schema, input_schema);
export const outputOf = ({ output_schema = {} }: Tool): Shape => Shape.of(output_schema, output_schema);

export interface Argument extends Parameter {
  /** Its place within the arguments. */
  readonly at: readonly string[];
}

const ENVELOPES = /^(input|params|parameters|args|arguments|request|req|body|payload)$/;
const RECORD_HOLDERS = /^(data|fields|changes|updates?|patch|attributes|values|record|input|body|payload)$/;

function argumentsAt(input: Shape, path: readonly string[]): Argument[] {
  const holder = input.at(...path.map((name) => (name === "0" ? "*" : name)));
  const required = listAt(holder.get("required"));
  return [...holder.properties].map(([name, shape]) => {
    const at = [...path, name];
    const isRequired = required.includes(name);
    const only = shape.choices.length === 1 ? shape.choices[0] : undefined;
    return {
      // As a Contract names it in a filter or for paging.
      name: path.length > 0 ? pointer(...at) : name,
      word: snake(name),
      in: path.length > 0 ? "body" : "query",
      at,
      isRequired,
      description: shape.description,
      shape,
      join: null,
      fixed: isRequired && typeof only !== "object" ? only : undefined,
    };
  });
}

/** Some frameworks put all of a tool's arguments into one, such as `params`. */
function envelopeOf(input: Shape): string[] {
  const [only, ...others] = input.properties;
  return only && others.length === 0 && ENVELOPES.test(snake(only[0])) && only[1].properties.size > 0 ? [only[0]] : [];
}

/** Where a write takes the record's fields: beside its other arguments, or within one such as `changes`. */
export function recordPlace(tool: Tool, noun: string): string[] {
  const input = inputOf(tool);
  const envelope = envelopeOf(input);
  const [holder] = argumentsAt(input, envelope).flatMap(({ at, word, shape }) => {
    const isNamed = singular(word.replace(/_(data|input|update|patch|fields)$/, "")) === noun;
    if (shape.type === "array") return isNamed && shape.items.type === "object" ? [[...at, "0"]] : [];
    return shape.type === "object" && (isNamed || RECORD_HOLDERS.test(word)) ? [[...at]] : [];
  });
  return holder ?? envelope;
}

/** A tool's arguments, without their envelope, and then those at `place`. */
export function argumentsOf(tool: Tool, place: readonly string[] = []): Argument[] {
  const input = inputOf(tool);
  const envelope = envelopeOf(input);
  const outer = argumentsAt(input, envelope);
  if (place.length <= envelope.length) return outer;
  return [...outer.filter(({ at }) => at.at(-1) !== place[envelope.length]), ...argumentsAt(input, place)];
}

/** Where an argument takes one value, which for a list is as its only item. */
export function placeOf({ at, shape }: Argument): string {
  return pointer(...at, ...(shape.type === "array" ? ["0"] : []));
}

export function takesOneValue({ shape }: Argument): boolean {
  const value = shape.type === "array" ? shape.items : shape;
  return value.isScalar && value.type !== "boolean";
}

const ID_WORDS = ["id", "uuid", "pk", "number", "key", "slug", "code"];

/** The argument whose name says that it holds the id of a `noun`. */
export function namedId(all: readonly Argument[], noun: string): Argument | undefined {
  const nouns = noun.split("_").map((_, at, words) => words.slice(at).join("_"));
  const words = ID_WORDS.flatMap((word) => [...nouns.flatMap((each) => [`${each}_${word}`, each + word]), word]);
  const candidates = all.filter((each) => takesOneValue(each) && each.fixed === undefined);
  const named = (word: string): Argument | undefined => candidates.find((each) => each.word === word);
  return [...words, ...words.map((word) => `${word}s`)].map(named).find(Boolean);
}

/** The argument by which a detail finds its record: one that is named so, or else the last that it requires. */
export function idArgument(all: readonly Argument[], noun: string): Argument | undefined {
  const required = all.filter((each) => each.isRequired && each.fixed === undefined && takesOneValue(each));
  return namedId(required, noun) ?? required.at(-1) ?? namedId(all, noun);
}

/** The argument of a write that stands for the detail's `id`, however each spells it. */
export function sameId(all: readonly Argument[], id: Argument, noun: string): Argument | undefined {
  const stem = ({ word }: Argument): string => singular(word.replace(new RegExp(`^${noun}_?(?=.)`), ""));
  const candidates = all.filter(takesOneValue);
  return candidates.find(({ word }) => word === id.word) ?? candidates.find((each) => stem(each) === stem(id));
}
