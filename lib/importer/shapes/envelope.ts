import { singular, snake } from "@/lib/importer/words";
import { listAt } from "./loose-json";
import type { Shape } from "./shape";

/** Where something lies within an answer or a body, and what it is. */
export type Held = { readonly at: readonly string[]; readonly shape: Shape };

const LIST_NAMES =
  /^(data|items|results?|entries|records|values?|content|list|rows|objects|elements|hits|nodes|edges|docs|resources|collection|(hydra_)?member)$/;
const WRAPPER_NAMES = /^(data|result|item|record|entry|payload|response|resource|embedded|node|d)$/;
/** What an envelope holds beside its records. */
const ABOUT_THE_ANSWER =
  /(^|_)(total|count|pages?|pagelen|paging|pagination|pageable|limit|offset|size|cursor|marker|token|next|prev|previous|more|links?|meta|metadata|included|jsonapi|ok|success|errors?|warnings|context|order|sort)($|_)|^(status|code|message|msg|object|kind|url|uri|start|end|first|last|empty|number|request_id)$/;

const isRecordList = (shape: Shape): boolean => shape.type === "array" && /^(object|unknown)$/.test(shape.items.type);
const hasId = (shape: Shape): boolean => shape.properties.has("id") || shape.properties.has("sid");

function isNamedAfter(name: string, noun: string): boolean {
  const word = snake(name);
  return word === noun || noun.endsWith(`_${word}`) || word.endsWith(`_${noun}`);
}

function holdsOnly(shape: Shape, name: string): boolean {
  return [...shape.properties.keys()].every((other) => other === name || ABOUT_THE_ANSWER.test(snake(other)));
}

/** Whether an answer is a list and nothing else. */
export function isPureList(shape: Shape, { at }: Held): boolean {
  return at[0] === undefined || at[0] === "*" || holdsOnly(shape, at[0]);
}

/** The record within a wrapper such as `{"ticket": {…}}` or `{"data": {…}}`, else the value itself. */
export function findRecord(shape: Shape, noun: string): Held {
  const wrapper = [...shape.properties].find(([name, inner]) => {
    if (inner.type !== "object" || hasId(shape)) return false;
    if (isNamedAfter(name, noun)) return holdsOnly(shape, name) || hasId(inner);
    return (WRAPPER_NAMES.test(snake(name)) || hasId(inner)) && holdsOnly(shape, name);
  });
  if (!wrapper) return { at: [], shape };
  const [name, inner] = wrapper;
  // As in `{"data": {"ticket": {…}}}`.
  const second = !hasId(inner) && WRAPPER_NAMES.test(snake(name)) && inner.find(noun);
  const isWrappedTwice = second && inner.at(second).type === "object" && holdsOnly(inner, second);
  return isWrappedTwice ? { at: [name, second], shape: inner.at(second) } : { at: [name], shape: inner };
}

/** The record of a detail's answer, which some Apps give as a list of one. */
export function findDetail(shape: Shape, noun: string): Held {
  const held = findRecord(shape, noun);
  const list = held.at.length === 0 && !hasId(shape) ? findRecords(shape, noun) : null;
  const isOfOne = list?.at.every((name) => name === "data" || singular(name) === noun);
  return list && isOfOne && isPureList(shape, list) ? { at: [...list.at, "0"], shape: list.shape } : held;
}

/** The member of a body that holds the record, alone or as a list of one, beside options that are none of its fields. */
export function findWrapped(body: Shape, noun: string, record: Shape): Held | null {
  const required = listAt(body.get("required"));
  const wrapper = [...body.properties].find(([name, member]) => {
    const isNamed = isNamedAfter(singular(name), noun) || /^(data|records?)$/.test(name);
    const isOption = (other: string): boolean =>
      !required.includes(other) &&
      (ABOUT_THE_ANSWER.test(snake(other)) ? !body.at(other).isScalar : !record.find(other));
    const others = [...body.properties.keys()].filter((other) => other !== name);
    const inner = member.type === "array" ? member.items : member;
    return isNamed && !record.find(name) && others.every(isOption) && sharesFields(inner, record);
  });
  if (!wrapper) return null;
  const at = wrapper[1].type === "array" ? [wrapper[0], "*"] : [wrapper[0]];
  return { at, shape: body.at(...at) };
}

/** Where an answer says whether the call has worked. A record's own field of such a name says something else. */
export function successFlag(answer: Shape, record: Shape | null): string | undefined {
  const flag = ["ok", "success"].find((name) => answer.at(name).type === "boolean" && !record?.find(name));
  return flag && `/${flag}`;
}

export function sharesFields(written: Shape, record: Shape): boolean {
  return [...written.properties.keys()].some((name) => record.find(name));
}

/** Where the answer to a write holds the record, which may be under any name and beside anything. */
export function findAnswered(answer: Shape, noun: string, record: Shape): Held {
  const usual = findDetail(answer, noun);
  if (usual.at.length > 0 || answer.isLike(record) || hasId(answer)) return usual;
  const places = [...answer.properties].map(([name, member]): Held => {
    return member.type === "array" ? { at: [name, "0"], shape: member.items } : { at: [name], shape: member };
  });
  const alike = places.filter(({ at: [name = ""], shape }) => !record.find(name) && shape.isLike(record));
  return alike.sort((a, b) => b.shape.properties.size - a.shape.properties.size)[0] ?? usual;
}

function itemsOf(list: Shape, at: readonly string[], noun: string): Held {
  const inner = findRecord(list.items, noun);
  const isWrapped = inner.at.length > 0 && holdsOnly(list.items, inner.at[0] ?? "");
  return isWrapped ? { at: [...at, "*", ...inner.at], shape: inner.shape } : { at, shape: list.items };
}

/**
 * The records of a list's answer. Null where the answer looks like one record, which may well hold lists of its own.
 * `detail` is the record that the route one parameter further gives, if there is one.
 */
export function findRecords(shape: Shape, noun: string, detail?: Shape, at: readonly string[] = []): Held | null {
  if (isRecordList(shape)) return itemsOf(shape, at, noun);
  const scored = [...shape.properties]
    .filter(([name, inner]) => isRecordList(inner) && !ABOUT_THE_ANSWER.test(snake(name).replace(noun, "x")))
    .map(([name, list]) => {
      const isNamed = singular(name) === noun || LIST_NAMES.test(snake(name));
      const signs = [detail?.isLike(list.items), isNamed && !hasId(shape), holdsOnly(shape, name)];
      return { name, list, score: signs.filter(Boolean).length };
    });
  const [best] = scored.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score);
  if (best) return itemsOf(best.list, [...at, best.name], noun);
  if (at.length > 0 || hasId(shape)) return null;
  const wrappers = [...shape.properties].filter(
    ([name]) => WRAPPER_NAMES.test(snake(name)) || [noun, `${noun}_list`].includes(singular(name)),
  );
  return wrappers.map(([name, inner]) => findRecords(inner, noun, detail, [name])).find(Boolean) ?? null;
}
