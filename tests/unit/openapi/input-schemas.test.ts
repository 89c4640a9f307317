import { expect, test } from "vitest";
import { buildRequest } from "@/lib/connectors/http/request";
import type { Operation } from "@/lib/contract/catalog";
import { checkOperationInput } from "@/lib/contract/records/input";
import { call, document, integer, listOf, object, ref, string } from "../../support/openapi";
import { imported } from "./helpers";

function create(source) {
  const thing = imported(source).built("thing");
  const operation = thing.operations.create as Operation;
  return {
    accepts: (input) => checkOperationInput(thing, operation, input).ok,
    body: (input) => buildRequest(thing, operation, { context: {}, parent: {}, id: null }, { input }).body,
  };
}

const taking = (body, schemas = {}) =>
  create(document({ "/things": { get: call(listOf(object({ id: integer }))), post: call(null, { body }) } }, schemas));
const needs = (name, schema = string) => object({ [name]: schema }, { required: [name] });

test.each<[string, object, object, object[], object[]]>([
  [
    "a cycle",
    ref("Node"),
    { Node: object({ name: string, children: listOf(ref("Node")) }) },
    [{ children: [{ children: [{ name: "a" }] }] }],
    [{ children: [{ children: [{ name: 1 }] }] }],
  ],
  [
    "allOf",
    { allOf: [ref("A"), needs("b")] },
    { A: needs("a") },
    [{ a: "x", b: "y" }],
    [{ a: "x" }, { a: "x", b: "y", c: 1 }],
  ],
  ["allOf with two bounds", object({ n: { allOf: [{ maximum: 5 }, { maximum: 9 }] } }), {}, [{ n: 5 }], [{ n: 6 }]],
  [
    "oneOf",
    { oneOf: [needs("a"), needs("b")] },
    {},
    [{ a: "x" }, { b: "y" }],
    [{}, { a: "x", b: "y" }, { a: "x", c: 1 }],
  ],
  [
    "nullable",
    object({ a: { ...string, enum: ["x"], nullable: true }, b: { nullable: true, allOf: [ref("B")] }, c: string }),
    { B: needs("n") },
    [{ a: null, b: null }],
    [{ a: "y" }, { b: {} }, { c: null }],
  ],
  [
    "readOnly",
    { allOf: [object({ id: { ...integer, readOnly: true }, a: string }), { required: ["id", "a"] }] },
    {},
    [{ a: "x" }],
    [{ id: 1, a: "x" }],
  ],
  [
    "a bound that is a flag",
    object({ n: { ...integer, minimum: 0, exclusiveMinimum: true } }),
    {},
    [{ n: 1 }],
    [{ n: 0 }],
  ],
  [
    "a pattern that could backtrack",
    object({ a: { ...string, pattern: "^(?!x)" }, b: { ...string, pattern: "^b" } }),
    {},
    [{ a: "x" }],
    [{ b: "x" }],
  ],
])("%s keeps its meaning", (_, body, schemas, good, bad) => {
  const { accepts } = taking(body, schemas);
  expect([good.map(accepts), bad.map(accepts)]).toEqual([good.map(() => true), bad.map(() => false)]);
});

test("Swagger's form parameters keep their choices and their way of joining lists", () => {
  const { accepts, body } = create({
    swagger: "2.0",
    parameters: { kind: { name: "kind", in: "formData", type: "string", enum: ["a"], required: true } },
    paths: {
      "/things": {
        get: { responses: { 200: { schema: listOf(object({ id: integer })) } } },
        post: { parameters: [{ $ref: "#/parameters/kind" }, { name: "tags", in: "formData", ...listOf(string) }] },
      },
    },
  });
  expect([{ kind: "a" }, { kind: "b" }, {}].map(accepts)).toEqual([true, false, false]);
  expect(body({ kind: "a", tags: ["x", "y"] })).toEqual({
    contentType: "application/x-www-form-urlencoded",
    text: "kind=a&tags=x%2Cy",
  });
});

test("schemas that double at each level stay small", () => {
  const levels = Array.from({ length: 60 }, (_, at) => [
    `S${at}`,
    object({ n: integer, a: ref(`S${at + 1}`), b: ref(`S${at + 1}`), c: ref(`S${at + 1}`) }),
  ]);
  const { accepts } = taking(ref("S0"), { ...Object.fromEntries(levels), S60: string });
  expect([{ a: { n: 1 } }, { a: { n: "x" } }, { n: "x" }].map(accepts)).toEqual([true, false, false]);
});
