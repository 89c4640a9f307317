import { shapeOf } from "@/components/review/input-shape";
import type { Json, JsonObject } from "@/lib/platform/json";

/** One field of the playground's form, which is flat: whatever has parts is typed as JSON. */
export type InputField = { name: string; required: boolean; description?: string } & (
  | { control: "choice"; choices: Json[] }
  | { control: "text" | "number" | "json" }
);

const FLAT = { text: "text", date: "text", number: "number", json: "json", list: "json", fields: "json" } as const;

export function inputFields(schema: JsonObject): InputField[] {
  const whole = shapeOf(schema, schema, undefined);
  if (whole.control !== "fields") return [];
  return Object.entries(whole.properties).map(([name, property]) => {
    const shape = shapeOf(schema, property, undefined);
    const base = { name, required: whole.required.includes(name), description: shape.description };
    return shape.control === "choice"
      ? { ...base, control: "choice", choices: shape.choices }
      : { ...base, control: FLAT[shape.control] };
  });
}
