import { type CelInput, celEnv, parse, plan } from "@bufbuild/cel";
import { strings } from "@bufbuild/cel/ext";
import { LRUCache } from "lru-cache";
import { adviseChoices } from "@/lib/platform/choices";
import { isObject, type Json } from "@/lib/platform/json";
import { functionsIn, type Use, usesIn } from "./condition-uses";

export const VARIABLES = ["input", "record", "principal", "customer", "agent", "plan"] as const;
export type Variables = Record<(typeof VARIABLES)[number], Json>;

/** The fields that a condition may read of a variable, or true where it could be any. */
export type Reads = string[] | true;

export interface Condition {
  readonly uses: readonly Use[];
  readonly unknownFunctions: readonly string[];
  readonly reads: { readonly input: Reads; readonly record: Reads };
  /** Null when it errors, or gives anything but true or false. */
  test(variables: Variables): boolean | null;
}

const TYPE_NAMES = ["bool", "bytes", "double", "int", "list", "map", "null_type", "string", "type", "uint"];

function readsOf(uses: readonly Use[], variable: string): Reads {
  const fields = uses.filter((use) => use.variable === variable).map((use) => use.field);
  return fields.every((field) => field !== null) ? fields : true;
}

/** Maps, because the library would take an object with a "$typeName" key for a protobuf message. */
function toCel(value: Json): CelInput {
  if (Array.isArray(value)) return value.map(toCel);
  return isObject(value) ? new Map(Object.entries(value).map(([key, member]) => [key, toCel(member)])) : value;
}

const environment = celEnv({ funcs: strings });
const compiled = new LRUCache<string, Condition>({ max: 5_000, memoMethod: compile });

function compile(source: string): Condition {
  const parsed = parse(source);
  const uses = usesIn(parsed.expr);
  const stranger = uses.find(({ variable }) => ![...VARIABLES, ...TYPE_NAMES].includes(variable));
  if (stranger) throw new Error(`Unknown name "${stranger.variable}". ${adviseChoices(stranger.variable, VARIABLES)}`);
  const evaluate = plan(environment, parsed);
  const used = VARIABLES.filter((name) => uses.some(({ variable }) => variable === name));
  return {
    uses,
    unknownFunctions: functionsIn(parsed.expr).filter((name) => !environment.funcs.find(name)),
    reads: { input: readsOf(uses, "input"), record: readsOf(uses, "record") },
    test(variables) {
      const result = evaluate(Object.fromEntries(used.map((name) => [name, toCel(variables[name])])));
      return typeof result === "boolean" ? result : null;
    },
  };
}

export function conditionOf(source: string): Condition {
  return compiled.memo(source);
}

/** What is wrong with a condition's text, if anything. */
export function conditionFault(source: string): string | null {
  try {
    conditionOf(source);
    return null;
  } catch (error) {
    return `Not a valid CEL condition: ${(error as Error).message.replace(/^<input>:(\d+):(\d+):/, "line $1, column $2:")}`;
  }
}
