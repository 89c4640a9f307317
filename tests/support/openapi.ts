// Short ways to write the parts of an OpenAPI document.
export const string = { type: "string" };
export const integer = { type: "integer" };
export const boolean = { type: "boolean" };

export const ref = (name) => ({ $ref: `#/components/schemas/${name}` });
export const listOf = (items) => ({ type: "array", items });
export const object = (properties, more = {}) => ({ type: "object", properties, ...more });
export const query = (name, schema: object = string, more = {}) => ({ name, in: "query", schema, ...more });

const content = (schema, type = "application/json") => ({ content: { [type]: { schema } } });

/** An operation that answers with `answer`, and takes `body`. */
export function call(
  answer,
  { body = undefined, type = undefined, headers = undefined, ...more }: Record<string, unknown> = {},
) {
  return {
    responses: answer ? { 200: { ...content(answer), headers } } : { 204: { description: "Done" } },
    ...(body ? { requestBody: content(body, type as string) } : {}),
    ...more,
  };
}

export function document(paths, schemas = {}, { securitySchemes = {}, ...more }: Record<string, unknown> = {}) {
  return {
    openapi: "3.0.3",
    info: { title: "Desk API", version: "1" },
    paths,
    components: { schemas, securitySchemes },
    ...more,
  };
}

/** The list and detail of one plain Resource. */
export function pair(path, record, parameters: object[] = []) {
  return { [path]: { get: call(listOf(record), { parameters }) }, [`${path}/{id}`]: { get: call(record) } };
}
