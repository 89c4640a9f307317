import { expect, test } from "vitest";
import { blankOf, shapeOf, Typed, toJson } from "@/components/review/input-shape";

const root = {
  allOf: [{ $ref: "#/$defs/named" }],
  properties: {
    due: { anyOf: [{ type: "string", format: "date" }, { type: "null" }] },
    state: { type: "string", enum: ["open", "closed"] },
    rank: { type: ["integer", "null"] },
    note_id: { type: "integer" },
    people: { type: "array", items: { $ref: "#/$defs/named" } },
    either: { type: ["string", "number"] },
  },
  $defs: {
    named: { type: "object", required: ["name"], properties: { name: { type: "string" } } },
    loop: { $ref: "#/$defs/loop", required: ["next"], properties: { next: { $ref: "#/$defs/loop" } } },
  },
};

test("each field gets the control for its type, through $ref and allOf", () => {
  const input = { note_id: { $step: 0, path: "/id" } };
  const controls = Object.entries(shapeOf(root, root, input).properties).map(([name, schema]) => {
    const { control, nullable } = shapeOf(root, schema, input[name]);
    return [name, nullable ? `${control} or null` : control];
  });
  expect(Object.fromEntries(controls)).toEqual({
    name: "text",
    due: "date or null",
    state: "choice",
    rank: "number or null",
    note_id: "json",
    people: "list",
    either: "json",
  });
});

test("a new item has the fields that it needs, even where a schema needs itself", () => {
  expect(blankOf(root, root.properties.people.items)).toEqual({ name: "" });
  expect(blankOf(root, { $ref: "#/$defs/loop" })).toEqual({ next: { next: { next: {} } } });
});

test("typed numbers keep their value, and what cannot be read is pointed at", () => {
  const faults = new Map();
  const typed = ["1.50", " 7 ", "9007199254740993", "", "1,5"].map((text) => new Typed("number", text));
  expect(toJson({ kept: "a\r\nb", typed, raw: new Typed("json", "{") }, faults)).toEqual({
    kept: "a\r\nb",
    typed: [1.5, 7, "9007199254740993", null, null],
    raw: null,
  });
  expect([...faults.keys()]).toEqual(["/typed/3", "/typed/4", "/raw"]);
});
