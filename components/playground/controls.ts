import type { BoundDescription } from "@/lib/calls/describe-resource";
import { canonicalText, valueAt, withValue } from "@/lib/contract/values";
import { pointer } from "@/lib/platform/errors";
import { type Json, type JsonObject, own, parseJson, stringifyJson } from "@/lib/platform/json";
import { type InputField, inputFields } from "./input-fields";

/** One field of the form. `at` is the JSON Pointer of its value among the arguments, and the key of what is typed. */
export type Control = InputField & { path: string[]; at: string; suggestions?: string[] };

export type Texts = Record<string, string>;

export type Known = { resources: string[]; description: BoundDescription | undefined };

type Tool = { name: string; read_only: boolean; input_schema: Record<string, unknown> };

function placed(field: InputField, ...path: string[]): Control {
  return { ...field, path, at: pointer(...path) };
}

function within(name: string, schema: unknown): Control[] {
  return inputFields(schema as JsonObject).map((field) => placed(field, name, field.name));
}

/** The controls of one argument, once data_describe has said what it can hold. */
function refine(control: Control, tool: Tool, description: BoundDescription, texts: Texts): Control[] {
  const { operations, actions, filters, sorts } = description;
  const action = actions.find(({ key }) => JSON.stringify(key) === texts["/action"]);
  const operation = Object.entries(operations).find(([key]) => JSON.stringify(key) === texts["/operation"])?.[1];
  const readable = description.fields.filter((field) => !field.write_only).map(({ name }) => name);
  const choice = (choices: string[]): Control[] => [{ ...control, control: "choice", choices }];
  switch (control.name) {
    case "action":
      return choice(actions.filter(({ effect }) => (effect === "read-only") === tool.read_only).map(({ key }) => key));
    case "operation":
      return tool.name === "data_describe"
        ? choice([...Object.keys(operations), ...actions.map(({ key }) => key)])
        : [control];
    case "group_by":
      return readable.length > 0 ? choice(readable) : [control];
    case "sum":
      return [{ ...control, control: "text", description: "Numeric fields, separated by commas." }];
    case "sort":
      return sorts.length > 0 ? choice(sorts) : [];
    case "search":
      return description.search ? [control] : [];
    case "id":
      return description.id && action?.takes_id !== false && texts["/operation"] !== '"create"'
        ? [{ ...control, required: true }]
        : [];
    case "fields":
      return [{ ...control, control: "text", description: "Only these, separated by commas." }];
    case "parent": {
      const params = operation?.parent_params ?? description.parent?.params ?? [];
      return within("parent", {
        required: params,
        properties: Object.fromEntries(params.map((name) => [name, { type: "string" }])),
      });
    }
    case "filter":
      return within("filter", {
        properties: Object.fromEntries(filters.map(({ name, schema, ...rest }) => [name, { ...schema, ...rest }])),
      });
    case "input": {
      const schema = (action ?? operation)?.input_schema;
      if (!schema) return [];
      const controls = within("input", schema);
      return controls.length > 0 || schema.additionalProperties === false ? controls : [control];
    }
    default:
      return [control];
  }
}

export function controlsFor(tool: Tool, { resources, description }: Known, texts: Texts): Control[] {
  const controls = inputFields(tool.input_schema as JsonObject).map((field) => placed(field, field.name));
  if (!controls.some(({ name }) => name === "resource")) return controls;
  return controls.flatMap((control) => {
    if (control.name === "resource") return [{ ...control, suggestions: resources }];
    return description ? refine(control, tool, description, texts) : [control];
  });
}

export function syntaxFault(text: string): string | undefined {
  try {
    parseJson(text);
  } catch (error) {
    return `This is not valid JSON: ${(error as Error).message}.`;
  }
}

/** Where what was typed begins as an object or a list, and is neither. */
export function faultOf({ control, at }: Control, texts: Texts): string | undefined {
  const text = own(texts, at) ?? "";
  return control === "json" && /^\s*[[{]/.test(text) ? syntaxFault(text) : undefined;
}

/** Other text that is no JSON is sent as it is, since a field may take any value. */
export function jsonOrText(text: string): Json {
  try {
    return parseJson(text);
  } catch {
    return text;
  }
}

/** A field that is left empty is left out, and so is a choice that is no longer on offer. */
export function argumentsOf(controls: readonly Control[], texts: Texts): JsonObject {
  return controls.reduce<JsonObject>((args, control) => {
    const text = own(texts, control.at) ?? "";
    const isGone = control.control === "choice" && !control.choices.some((choice) => JSON.stringify(choice) === text);
    if (text === "" || isGone) return args;
    return withValue(args, control.path, control.control === "text" ? text : jsonOrText(text));
  }, {});
}

/** What to type into the form so that it gives these arguments. Null where it has no way to say all of them. */
export function textsOf(tool: Tool, known: Known, args: JsonObject): Texts | null {
  const chosen = { "/operation": stringifyJson(args.operation ?? null), "/action": stringifyJson(args.action ?? null) };
  const controls = controlsFor(tool, known, chosen);
  const texts = Object.fromEntries(
    controls.flatMap(({ control, at }) => {
      const value = valueAt(args, at);
      if (value === undefined) return [];
      return [[at, control === "text" && typeof value === "string" ? value : stringifyJson(value)]];
    }),
  );
  return canonicalText(argumentsOf(controls, texts)) === canonicalText(args) ? texts : null;
}
